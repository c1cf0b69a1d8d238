package dev.millrace.executor.evaluate;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.kernel.Comparand;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.kernel.RoughKeys;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Domain;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds values among the ranges of a {@link Domain}, for vectors that are not plain longs. */
final class RangeSearch {
    /** With more ends, one pass over the batch for each would take longer than a search for each row. */
    private static final int FEW_ENDS = 16;

    private final Domain domain;
    private final TypeKind kind;
    private final VectorBuffer buffer;
    /** The ends of all ranges, in order. A point has one. */
    private final List<Comparand> ends = new ArrayList<>();
    /** Whether a value is allowed below the first end, at it, between it and the next, and so on. */
    private final boolean[] allowed;

    RangeSearch(Domain domain, TypeKind kind, Reservation memory) {
        this.domain = domain;
        this.kind = kind;
        this.buffer = new VectorBuffer(memory);
        this.allowed = memory.booleans(4 * domain.ranges().size() + 1);
        Literal last = null;
        for (Domain.Range range : domain.ranges()) {
            last = addEnd(range.low(), range.lowIncluded(), last, memory);
            if (!range.isPoint()) {
                allowed[2 * ends.size()] = true;
                last = addEnd(range.high(), range.highIncluded(), last, memory);
            }
        }
    }

    /** Whether {@link #select} is quicker than hashing an object of each row. */
    static boolean suits(Domain points, Vector values) {
        return Comparand.sparesObjects(values) && points.ranges().size() <= FEW_ENDS;
    }

    /** Selects as {@link LongLoops} does. */
    int select(Vector values, int count, int[] rows) {
        int[] places = roughPlaces(values, count);
        Comparand comparand = new Comparand(values, kind, domain.order());
        boolean mayHaveNulls = values.mayHaveNulls();
        int kept = 0;
        for (int row = 0; row < count; row++) {
            boolean passes;
            if (mayHaveNulls && values.isNull(row)) {
                passes = domain.nullAllowed();
            } else {
                passes = allowed[places == null || places[row] < 0 ? place(comparand.at(row)) : places[row]];
            }
            rows[kept] = row;
            kept += passes ? 1 : 0;
        }
        return kept;
    }

    /** Each row's index in {@link #allowed}, negative where its key is too near an end's; null if there are no keys. */
    private int @Nullable [] roughPlaces(Vector values, int count) {
        RoughKeys rough = ends.size() > FEW_ENDS ? null : RoughKeys.of(values, kind, count, buffer);
        if (rough == null) {
            return null;
        }
        long[] keys = rough.keys();
        int[] places = buffer.codes(count);
        Arrays.fill(places, 0, count, 0);
        for (Comparand end : ends) {
            Long key = end.roughKey(rough.form());
            if (key == null) {
                return null;
            }
            long lowest = key - rough.tolerance();
            long highest = key + rough.tolerance();
            for (int row = 0; row < count; row++) {
                int above = LongLoops.isLess(highest, keys[row]);
                int near = 1 - above - LongLoops.isLess(keys[row], lowest);
                places[row] = (places[row] + 2 * above) | (near << (Integer.SIZE - 1));
            }
        }
        return places;
    }

    private int place(Comparand value) {
        int low = 0;
        int high = ends.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            int sign = value.compare(ends.get(middle));
            if (sign == 0) {
                return 2 * middle + 1;
            }
            high = sign < 0 ? middle : high;
            low = sign < 0 ? low : middle + 1;
        }
        return 2 * low;
    }

    /** Two ranges share an end that both exclude. Returns the last end. */
    private @Nullable Literal addEnd(
            @Nullable Literal end, boolean included, @Nullable Literal last, Reservation memory) {
        if (end == null) {
            return last;
        }
        Object value = requireNonNull(end.value());
        if (last == null || domain.order().compare(requireNonNull(last.value()), value) != 0) {
            memory.reserve(EvaluationContext.EVALUATOR_BYTES + ObjectVector.sizeOf(value));
            ends.add(Comparand.constant(value, kind, domain.order()));
        }
        allowed[2 * ends.size() - 1] |= included;
        return end;
    }
}
