package dev.millrace.executor.operator;

import dev.millrace.planner.expression.Lists;
import java.util.List;
import java.util.function.IntPredicate;

/** The rows of several sources, one after another. */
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
        return parts.size() == 1 ? parts.get(0) : new ConcatenatedSource(parts);
    }

    @Override
    public int morsels() {
        return starts[parts.size()];
    }

    @Override
    public IntPredicate reader(Operator output) {
        List<IntPredicate> readers = Lists.map(parts, part -> part.reader(output));
        return morsel -> {
            int part = 0;
            while (starts[part + 1] <= morsel) {
                part++;
            }
            return readers.get(part).test(morsel - starts[part]);
        };
    }
}
