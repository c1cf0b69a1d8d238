package dev.millrace.executor.vector;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch. Its values are fetched from their source only when first read, so a column that passes
 * through filters and joins is copied once, for the rows that survive them.
 */
public final class BatchColumn {
    private final @Nullable ColumnData source;
    private final @Nullable Selection selection;
    private final @Nullable VectorBuffer buffer;
    private @Nullable Supplier<Vector> computation;
    private @Nullable BoundedValues bounded;
    private @Nullable Vector vector;

    public BatchColumn(ColumnData source, Selection selection, VectorBuffer buffer) {
        this.source = source;
        this.selection = selection;
        this.buffer = buffer;
    }

    public BatchColumn(Vector vector) {
        this.source = null;
        this.selection = null;
        this.buffer = null;
        this.vector = vector;
    }

    /** A column that is computed when first read, unless a fused loop computes it in passing. */
    public BatchColumn(BoundedValues bounded, Supplier<Vector> computation) {
        this.source = null;
        this.selection = null;
        this.buffer = null;
        this.bounded = bounded;
        this.computation = computation;
    }

    public Vector vector() {
        if (vector == null) {
            vector = computation != null
                    ? computation.get()
                    : requireNonNull(selection).read(requireNonNull(source), requireNonNull(buffer));
            bounded = null;
        }
        return vector;
    }

    /** The values without their being copied; null unless they are {@link Packed}, or computed from such. */
    public @Nullable BoundedValues bounded() {
        if (bounded == null) {
            Packed data = source().packed();
            bounded = data == null ? null : new PackedRows(data, rowsOfSource());
        }
        return bounded;
    }

    public Selection rowsOfSource() {
        Selection rows = selection();
        return rows == null ? Selection.FIRST_ROWS : rows;
    }

    /** Where the values are quickest to get from now. */
    ColumnData source() {
        return vector != null || source == null ? vector() : source;
    }

    /** Which rows of {@link #source} it shows; null for the first ones. */
    @Nullable
    Selection selection() {
        return vector != null ? null : selection;
    }
}
