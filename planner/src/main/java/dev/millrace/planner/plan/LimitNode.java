package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Scalar;
import java.util.List;

/**
 * Skips {@code offset} rows and passes the next {@code count}.
 *
 * @param ties for WITH TIES, the order of the input: rows equal to the last one passed are passed too
 * @param partial whether it is only a permission to stop early, below an exact limit
 */
public record LimitNode(Plan input, long offset, long count, List<SortKey> ties, boolean partial) implements UnaryPlan {
    /** The count of a node that only skips. */
    public static final long ALL = Long.MAX_VALUE;

    /** In a plan template, a larger offset or count stands for that of any page. */
    public static final long LARGEST_REAL = 1L << 40;

    public LimitNode(Plan input, long offset, long count) {
        this(input, offset, count, List.of(), false);
    }

    /** How many input rows it needs, ties aside; {@link #ALL} if that has no bound. */
    public long end() {
        return count > ALL - offset ? ALL : offset + count;
    }

    @Override
    public Plan withInput(Plan replacement) {
        return new LimitNode(replacement, offset, count, ties, partial);
    }

    @Override
    public List<Scalar> expressions() {
        return List.copyOf(SortKey.symbols(ties));
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new LimitNode(input, offset, count, renaming.sortKeys(ties), partial);
    }
}
