package dev.millrace.driver.cache;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.h2.catalog.SchemaFacts;
import dev.millrace.planner.ast.Query;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.template.MemoizingHost;
import dev.millrace.planner.template.ShapedText;
import dev.millrace.planner.template.SyntaxTemplate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What reading one text has yielded, for others of the same outline. It holds in any session in which the names that the
 * text uses stand for the same objects, with the same rights. It refers to no session or database.
 */
public final class KnownText {
    private static final int MAX_DESCRIPTIONS = 8;

    /** A character of the text with its share of the tokens, the tree and H2's answers. */
    private static final int CHARACTER_BYTES = 64;

    private final ShapedText text;
    private final Map<String, Query> trees;
    private final List<?> facts;
    private final MemoizingHost.Answers answers;
    private final List<Description> descriptions;

    /** Made when other literals first show up. */
    private volatile @Nullable SyntaxTemplate syntax;

    /**
     * @param trees those of the text and of its views, by their SQL, which H2 has confirmed
     * @param facts see {@link SchemaFacts#detachedNames}
     */
    public KnownText(ShapedText text, Map<String, Query> trees, List<?> facts, MemoizingHost.Answers answers) {
        this(text, trees, facts, answers, List.of());
    }

    private KnownText(
            ShapedText text,
            Map<String, Query> trees,
            List<?> facts,
            MemoizingHost.Answers answers,
            List<Description> descriptions) {
        this.text = text;
        this.trees = trees;
        this.facts = facts;
        this.answers = answers;
        this.descriptions = descriptions;
    }

    /** The trees for another text of the outline, and for its views; nothing if it has to be parsed. */
    public Optional<Map<String, Query>> treesFor(ShapedText other, Dialect dialect, Runnable checkpoint) {
        Query own = requireNonNull(trees.get(text.sql()));
        Optional<Query> tree = Optional.of(own);
        if (!other.literals().equals(text.literals())) {
            SyntaxTemplate template = syntax;
            if (template == null) {
                template = new SyntaxTemplate(text, own, dialect, checkpoint);
                syntax = template;
            }
            tree = template.treeOf(other);
        }
        return tree.map(found -> {
            Map<String, Query> all = new HashMap<>(trees);
            all.put(other.sql(), found);
            return all;
        });
    }

    public MemoizingHost.Answers answers() {
        return answers;
    }

    /** Whether a binding has found the schema and the rights as they were. */
    public boolean holdsFor(SchemaFacts current) {
        return facts.equals(current.detachedNames());
    }

    public Optional<Description> descriptionOf(Description.Subject query) {
        return descriptions.stream().filter(known -> known.describes(query)).findFirst();
    }

    public KnownText with(Description description) {
        List<Description> all = Lists.concat(List.of(description), descriptions);
        KnownText extended = new KnownText(
                text, trees, facts, answers, List.copyOf(all.subList(0, Math.min(all.size(), MAX_DESCRIPTIONS))));
        extended.syntax = syntax;
        return extended;
    }

    long bytes() {
        return (long) CHARACTER_BYTES
                        * trees.keySet().stream().mapToInt(String::length).sum()
                + answers.constants().stream().mapToLong(PlanSize::bytes).sum()
                + descriptions.stream().mapToLong(Description::bytes).sum();
    }
}
