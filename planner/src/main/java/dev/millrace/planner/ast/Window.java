package dev.millrace.planner.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The window of a function. {@code OVER w} is {@code OVER (w)}.
 *
 * @param parent the named window that supplies the clauses which this one lacks
 */
public record Window(
        @Nullable String parent,
        List<Expression> partition,
        List<SortItem> order,
        @Nullable Frame frame) implements Node {
    @Override
    public void writeTo(NodeWriter out) {
        if (parent != null) {
            out.name(parent);
        }
        out.clause(" PARTITION BY ", partition).clause(" ORDER BY ", order).clause(" ", frame);
    }

    /** What the offsets of a frame count. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** The rows that a frame leaves out. */
    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    /** Where a bound lies, seen from the current row. */
    public enum Side {
        PRECEDING,
        CURRENT,
        FOLLOWING
    }

    /**
     * The rows of its partition that a function sees.
     *
     * @param end null if only the start is written
     */
    public record Frame(Unit unit, Bound start, @Nullable Bound end, Exclusion exclusion) implements Node {
        @Override
        public void writeTo(NodeWriter out) {
            out.text(unit + (end == null ? " " : " BETWEEN ")).bare(start).clause(" AND ", end);
            out.text(" EXCLUDE " + exclusion.name().replace('_', ' '));
        }
    }

    /**
     * One end of a frame.
     *
     * @param offset null for UNBOUNDED and for CURRENT ROW
     */
    public record Bound(Side side, @Nullable Expression offset) implements Node {
        @Override
        public void writeTo(NodeWriter out) {
            if (side == Side.CURRENT) {
                out.text("CURRENT ROW");
            } else {
                out.textIf(offset == null, "UNBOUNDED").clause("", offset).text(" " + side);
            }
        }
    }
}
