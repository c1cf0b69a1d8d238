package dev.millrace.executor.vector;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * One column of a batch. Its values are fetched from their source only when first read, so a column that passes
 * through filters and joins is copied once, for the rows that survive them.
 */
public final class BatchColumn {
    private final ColumnData source;
    private final @Nullable Selection selection;
    private final @Nullable VectorBuffer buffer;
    private @Nullable Vector vector;

    public BatchColumn(ColumnData source, Selection selection, VectorBuffer buffer) {
        this.source = source;
        this.selection = selection;
        this.buffer = buffer;
    }

    public BatchColumn(Vector vector) {
        this.source = vector;
        this.selection = null;
        this.buffer = null;
        this.vector = vector;
    }

    public Vector vector() {
        if (vector == null) {
            vector = requireNonNull(selection).read(source, requireNonNull(buffer));
        }
        return vector;
    }

    /** Where the values are quickest to get from now. */
    ColumnData source() {
        return vector != null ? vector : source;
    }

    /** Which rows of {@link #source} it shows; null for the first ones. */
    @Nullable
    Selection selection() {
        return vector != null ? null : selection;
    }
}
