package dev.millrace.planner.template;

import dev.millrace.planner.expression.Lists;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The templates of one structure, newest first, and what is known about how its values vary. It never changes. */
public final class TemplateFamily {
    private static final int MAX_TEMPLATES = 12;

    private final List<PlanTemplate> templates;
    private final @Nullable SlotLayout widest;
    private final boolean needsLiterals;

    private TemplateFamily(List<PlanTemplate> templates, @Nullable SlotLayout widest, boolean needsLiterals) {
        this.templates = templates;
        this.widest = widest;
        this.needsLiterals = needsLiterals;
    }

    public static TemplateFamily empty() {
        return new TemplateFamily(List.of(), null, false);
    }

    public List<PlanTemplate> templates() {
        return templates;
    }

    /** A layout that admits the query and all before it, unless slots have proved to spoil the plan. */
    SlotLayout layoutFor(ShapedQuery query) {
        return widest == null || needsLiterals ? SlotLayout.keepingLiterals(query) : widest.widenedTo(query);
    }

    /** Any page, once there have been two. */
    Page pageFor(ShapedQuery query) {
        Page page = query.page();
        return templates.stream().allMatch(template -> template.page().equals(page)) ? page : page.shared();
    }

    TemplateFamily with(PlanTemplate template) {
        List<PlanTemplate> all = Lists.concat(List.of(template), templates);
        return new TemplateFamily(
                List.copyOf(all.subList(0, Math.min(all.size(), MAX_TEMPLATES))), widest, needsLiterals);
    }

    TemplateFamily keeping(Predicate<PlanTemplate> test) {
        return new TemplateFamily(Lists.filter(templates, test), widest, needsLiterals);
    }

    TemplateFamily widenedTo(SlotLayout layout) {
        return new TemplateFamily(templates, layout, needsLiterals);
    }

    TemplateFamily needingLiterals() {
        return new TemplateFamily(templates, widest, true);
    }
}
