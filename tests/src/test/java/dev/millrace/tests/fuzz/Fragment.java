package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A piece of SQL that knows how it can be made simpler. Fragments are equal only if they are the same object, so one
 * that stands in two places, such as a grouping key, is replaced in both.
 */
final class Fragment {
    static final Fragment EMPTY = of("");

    /** Each is text, a {@link Fragment} or a {@link Parameter}. */
    private final List<Object> parts;
    /** A fragment can stand in for one around it that has the same role. */
    private final Object role;

    private final List<Fragment> substitutes;
    private final Set<Mark> marks;

    private record Parameter(Object value) {}

    /** As a part, it marks an expression that can fail. It has no text. */
    private record Fallible(Hazard hazard, Family family) {
        @Override
        public String toString() {
            return "";
        }
    }

    private Fragment(List<Object> parts, Object role, List<Fragment> substitutes, Set<Mark> marks) {
        this.marks = marks;
        this.parts = parts;
        this.role = role;
        this.substitutes = substitutes;
    }

    /** Puts an argument in the place of each {@code #}. */
    static Fragment of(String template, Object... arguments) {
        String[] texts = template.split("#", -1);
        List<Object> parts = new ArrayList<>(List.of(texts[0]));
        for (int index = 1; index < texts.length; index++) {
            parts.add(arguments[index - 1]);
            parts.add(texts[index]);
        }
        return new Fragment(parts, new Object(), List.of(), Set.of());
    }

    static Fragment parameter(Object value) {
        return of("#", new Parameter(value));
    }

    static Fragment join(String separator, List<?> items) {
        return of(String.join(separator, Collections.nCopies(items.size(), "#")), items.toArray());
    }

    Fragment as(Object newRole) {
        return new Fragment(parts, newRole, substitutes, marks);
    }

    Fragment marked(Mark mark) {
        Set<Mark> more = EnumSet.of(mark);
        more.addAll(marks);
        return new Fragment(parts, role, substitutes, more);
    }

    boolean has(Mark mark) {
        return marks.contains(mark);
    }

    /** Lets the shrinker try another fragment in this one's place. */
    Fragment or(Fragment substitute) {
        return new Fragment(parts, role, Lists.concat(substitutes, List.of(substitute)), marks);
    }

    /** Marks an expression, whose inner fragments are its operands, as one that can fail. */
    Fragment fallible(Hazard hazard, Family family) {
        return new Fragment(Lists.append(parts, new Fallible(hazard, family)), role, substitutes, marks);
    }

    /** The same text, with the chosen {@link Family#standIn} for each value that would fail. */
    Fragment guarded(int choice) {
        List<Object> inner =
                Lists.map(parts, part -> part instanceof Fragment fragment ? fragment.guarded(choice) : part);
        Fragment plain = join("", inner);
        if (!(parts.get(parts.size() - 1) instanceof Fallible mark)) {
            return plain;
        }
        String form = String.join("", Lists.map(parts, part -> part instanceof Fragment ? "#" : part.toString()));
        List<Fragment> operands = Lists.map(Lists.filter(inner, Fragment.class::isInstance), Fragment.class::cast);
        return of(
                "CASE WHEN # THEN # ELSE # END",
                mark.hazard().test(form, operands),
                mark.family().standIn(choice),
                plain);
    }

    Fragment optional() {
        return or(EMPTY);
    }

    String sql() {
        StringBuilder sql = new StringBuilder();
        forEachLeaf(leaf -> sql.append(leaf instanceof Parameter ? "?" : leaf));
        return sql.toString();
    }

    List<Object> parameters() {
        List<Object> values = new ArrayList<>();
        forEachLeaf(leaf -> {
            if (leaf instanceof Parameter parameter) {
                values.add(parameter.value());
            }
        });
        return values;
    }

    /** This fragment and all within it, outermost first. */
    List<Fragment> descendants() {
        List<Fragment> all = new ArrayList<>(List.of(this));
        for (Object part : parts) {
            if (part instanceof Fragment inner) {
                all.addAll(inner.descendants());
            }
        }
        return all;
    }

    List<Fragment> children() {
        return Lists.map(Lists.filter(parts, Fragment.class::isInstance), Fragment.class::cast);
    }

    /** The fragments with the mark that lie within no other such one, each as often as it occurs. */
    List<Fragment> outermost(Mark mark) {
        return has(mark)
                ? List.of(this)
                : children().stream()
                        .flatMap(child -> child.outermost(mark).stream())
                        .toList();
    }

    List<Fragment> simplerForms() {
        return Lists.concat(
                substitutes, Lists.filter(descendants(), inner -> inner != this && inner.role.equals(role)));
    }

    Fragment replace(Fragment target, Fragment replacement) {
        return replace(new HashMap<>(Map.of(target, replacement)));
    }

    private Fragment replace(Map<Fragment, Fragment> replaced) {
        Fragment result = replaced.get(this);
        if (result == null) {
            List<Object> changed =
                    Lists.map(parts, part -> part instanceof Fragment inner ? inner.replace(replaced) : part);
            result = changed.equals(parts) ? this : new Fragment(changed, role, substitutes, marks);
            replaced.put(this, result);
        }
        return result;
    }

    private void forEachLeaf(Consumer<Object> action) {
        for (Object part : parts) {
            if (part instanceof Fragment inner) {
                inner.forEachLeaf(action);
            } else {
                action.accept(part);
            }
        }
    }
}
