package dev.millrace.executor.operator;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.planner.expression.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/** The rows of several sources, one after another. Their readers are made on the threads that use them. */
public final class ConcatenatedSource implements Source {
    private final List<Source> parts;
    /** The first morsel of each part, and a final end. */
    private final int[] starts;

    private ConcatenatedSource(List<Source> parts) {
        this.parts = parts;
        this.starts = new int[parts.size() + 1];
        for (int part = 0; part < parts.size(); part++) {
            starts[part + 1] = starts[part] + parts.get(part).morsels();
        }
    }

    public static Source of(List<Source> parts) {
        return parts.size() == 1
                ? parts.get(0)
                : new ConcatenatedSource(Lists.filter(parts, part -> part.morsels() > 0));
    }

    @Override
    public int morsels() {
        return starts[parts.size()];
    }

    @Override
    public IntPredicate reader(Operator output, Reservation scratch) {
        return new IntPredicate() {
            private final Reservation buffers = scratch.part();
            private int part = -1;
            private IntPredicate reader = morsel -> false;

            /** A reader has buffers, so only the current part's is kept. */
            @Override
            public boolean test(int morsel) {
                if (part < 0 || morsel < starts[part] || morsel >= starts[part + 1]) {
                    part = partOf(morsel);
                    buffers.close();
                    reader = parts.get(part).reader(output, buffers);
                }
                return reader.test(morsel - starts[part]);
            }
        };
    }

    private int partOf(int morsel) {
        int found = Arrays.binarySearch(starts, morsel);
        return found >= 0 ? found : -found - 2;
    }
}
