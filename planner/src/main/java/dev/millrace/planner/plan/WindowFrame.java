package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Symbol;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a partition that a window function sees for one row. */
public record WindowFrame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
    /** The frame without a frame clause: up to the last peer, which without an order is the whole partition. */
    public static final WindowFrame DEFAULT =
            new WindowFrame(Unit.RANGE, Bound.UNBOUNDED, Bound.CURRENT, Exclusion.NO_OTHERS);

    /** What offsets count. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** The rows around the current one that are left out. */
    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    /**
     * One end of a frame.
     *
     * @param offset rows or groups after the current one; negative for those before it
     * @param boundary for a RANGE offset, the column with each row's sort key plus or minus that offset
     */
    public record Bound(
            boolean unbounded, long offset, @Nullable Symbol boundary) {
        public static final Bound UNBOUNDED = new Bound(true, 0, null);
        public static final Bound CURRENT = new Bound(false, 0, null);

        Bound renamed(Renaming renaming) {
            return boundary == null ? this : new Bound(unbounded, offset, renaming.symbol(boundary));
        }
    }

    List<Symbol> boundaries() {
        return Stream.of(start.boundary(), end.boundary())
                .filter(Objects::nonNull)
                .toList();
    }

    WindowFrame renamed(Renaming renaming) {
        return new WindowFrame(unit, start.renamed(renaming), end.renamed(renaming), exclusion);
    }
}
