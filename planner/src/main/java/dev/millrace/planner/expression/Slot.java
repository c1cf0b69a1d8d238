package dev.millrace.planner.expression;

import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The place of a constant in a plan template. A rewrite must hold for every value, so only estimates may look at the
 * example. The executor never sees a slot.
 *
 * @param index identifies it within a plan
 * @param example the {@link Literal} or {@link BoundParameter} that it was planned with, or all items of an IN list
 */
public record Slot(int index, List<Scalar> example) implements Scalar {
    @Override
    public SqlType type() {
        return example.get(0).type();
    }

    /** Whether it stands for literals, none of which is NULL, rather than for a parameter. */
    public boolean isLiteral() {
        return example.get(0) instanceof Literal;
    }

    public static boolean occursIn(Scalar scalar) {
        return Scalars.contains(scalar, Slot.class::isInstance);
    }

    /** The expression as it was when the template was planned. */
    public static Scalar withExamples(Scalar scalar) {
        return fill(scalar, Slot::example);
    }

    /** Puts constants in the place of each slot. Parts without slots keep their identity. */
    public static Scalar fill(Scalar scalar, Function<Slot, List<Scalar>> constants) {
        if (!(scalar instanceof Call call)) {
            return scalar instanceof Slot slot ? constants.apply(slot).get(0) : scalar;
        }
        List<Scalar> arguments = new ArrayList<>(call.arguments().size());
        for (Scalar argument : call.arguments()) {
            if (argument instanceof Slot slot) {
                arguments.addAll(constants.apply(slot));
            } else {
                arguments.add(fill(argument, constants));
            }
        }
        return Lists.sameElements(arguments, call.arguments()) ? call : call.withArguments(arguments);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Slot slot && index == slot.index;
    }

    @Override
    public int hashCode() {
        return index;
    }
}
