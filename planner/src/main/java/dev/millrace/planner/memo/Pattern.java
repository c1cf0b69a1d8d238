package dev.millrace.planner.memo;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.UnaryPlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shape that a rule looks for. Its root is tested on one expression, and each of its inputs on all expressions of
 * the group in that place, so one expression may be bound in several ways. A filter on a join counts as that join.
 */
final class Pattern {
    /** Any expression. As an input, it stands for its whole group. */
    static final Pattern ANY = except().once();

    private final List<Class<?>> operators;
    private final boolean negated;
    private final List<Pattern> inputs;
    private final boolean once;
    private final boolean optional;

    private Pattern(List<Class<?>> operators, boolean negated, List<Pattern> inputs, boolean once, boolean optional) {
        this.operators = operators;
        this.negated = negated;
        this.inputs = inputs;
        this.once = once;
        this.optional = optional;
    }

    /** @param inputs one for each input of the operator, or none if they do not matter */
    static Pattern of(Class<? extends Plan> operator, Pattern... inputs) {
        return new Pattern(List.of(operator), false, List.of(inputs), false, false);
    }

    /** Any operator but these. */
    static Pattern except(Class<?>... operators) {
        return new Pattern(List.of(operators), true, List.of(), false, false);
    }

    /** The input, with or without such an operator above it. */
    static Pattern optional(Class<? extends UnaryPlan> operator, Pattern input) {
        return new Pattern(List.of(operator), false, List.of(input), false, true);
    }

    /** Binds only the first match in an input group, for a rule that would make the same of all, as of all join orders. */
    Pattern once() {
        return new Pattern(operators, negated, inputs, true, optional);
    }

    /** Whether the root matches, whatever is below. */
    boolean admits(GroupExpression expression) {
        return hasOperator(expression) || (optional && inputs.get(0).admits(expression));
    }

    /** All ways in which the expression, with the present contents of the groups below it, has this shape. */
    List<Binding> bind(GroupExpression expression) {
        if (!hasOperator(expression)) {
            return optional ? inputs.get(0).bind(expression) : List.of();
        }
        List<Binding> bindings = List.of(new Binding(expression, List.of()));
        for (int input = 0; input < inputs.size(); input++) {
            List<Binding> extended = new ArrayList<>();
            for (Binding below : inputs.get(input).bindAll(expression.input(input))) {
                for (Binding partial : bindings) {
                    extended.add(new Binding(expression, Lists.append(partial.inputs(), below)));
                }
            }
            bindings = extended;
        }
        return bindings;
    }

    /** A group that {@link #bind} would look into, and to which transformations may still add; null if there is none. */
    @Nullable
    Group unexploredBelow(GroupExpression expression) {
        for (int input = 0; input < inputs.size() && hasOperator(expression); input++) {
            Group found = inputs.get(input).unexploredFrom(expression.input(input));
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private @Nullable Group unexploredFrom(Group group) {
        if (once) {
            return null;
        }
        if (!group.isExplored()) {
            return group;
        }
        for (GroupExpression expression : group.logical()) {
            Group found = unexploredBelow(expression);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private List<Binding> bindAll(Group group) {
        List<Binding> bindings = new ArrayList<>();
        for (GroupExpression expression : group.logical()) {
            bindings.addAll(bind(expression));
            boolean skipped = optional && !hasOperator(expression);
            if (!bindings.isEmpty() && (skipped ? inputs.get(0).once : once)) {
                break;
            }
        }
        return bindings;
    }

    private boolean hasOperator(GroupExpression expression) {
        return operators.contains(expression.kind()) != negated;
    }
}
