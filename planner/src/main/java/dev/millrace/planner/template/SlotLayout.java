package dev.millrace.planner.template;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Slot;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Which constants of a structure a template leaves open, and the values that it was planned with. Constants that have
 * always been equal share a slot, so that equal expressions stay equal.
 */
final class SlotLayout {
    /** For each constant, its slot, whose index is the position of the first that shares it. */
    private final List<Slot> places;

    private final BitSet open;

    /** The constants that are never opened, because they decide whether a part of the plan runs at all. */
    private final BitSet decisive;

    private SlotLayout(List<Slot> places, BitSet open, BitSet decisive) {
        this.decisive = decisive;
        this.places = places;
        this.open = open;
    }

    /** Keeps all literals. A parameter is open, since no rewriter looks at its value anyway. */
    static SlotLayout keepingLiterals(ShapedQuery query) {
        BitSet parameters = new BitSet();
        query.slots().forEach(slot -> parameters.set(slot.index(), !slot.isLiteral()));
        return new SlotLayout(shared(query, Slot::example), parameters, new BitSet());
    }

    /** Leaves open what this layout does, and whatever else the query has changed. */
    SlotLayout widenedTo(ShapedQuery query) {
        BitSet varied = new BitSet();
        for (Slot slot : query.slots()) {
            int position = slot.index();
            varied.set(
                    position,
                    open.get(position) || !places.get(position).example().equals(slot.example()));
        }
        varied.andNot(decisive);
        return new SlotLayout(
                shared(query, slot -> List.of(places.get(slot.index()), slot.example())), varied, decisive);
    }

    /** Gives these slots their examples for good. */
    SlotLayout closing(Set<Slot> slots) {
        BitSet closed = (BitSet) decisive.clone();
        for (int position = 0; position < places.size(); position++) {
            if (slots.contains(places.get(position))) {
                closed.set(position);
            }
        }
        BitSet rest = (BitSet) open.clone();
        rest.andNot(closed);
        return new SlotLayout(places, rest, closed);
    }

    /** Whether a plan with this layout is right for a query of its structure. */
    boolean admits(ShapedQuery query) {
        for (Slot slot : query.slots()) {
            Slot place = places.get(slot.index());
            if (!slot.example().equals(open.get(slot.index()) ? query.valueOf(place) : place.example())) {
                return false;
            }
        }
        return true;
    }

    boolean hidesLiterals() {
        return open.stream().anyMatch(position -> places.get(position).isLiteral());
    }

    /** What the optimizer gets for one of a query's constants. */
    List<Scalar> occupant(Slot constant) {
        Slot place = places.get(constant.index());
        return open.get(constant.index()) ? List.of(place) : place.example();
    }

    /** The values that it holds. */
    List<Scalar> examples() {
        return places.stream().flatMap(place -> place.example().stream()).toList();
    }

    private static List<Slot> shared(ShapedQuery query, Function<Slot, List<?>> sameness) {
        Map<List<?>, Slot> first = new HashMap<>();
        return Lists.map(query.slots(), slot -> first.computeIfAbsent(sameness.apply(slot), key -> slot));
    }
}
