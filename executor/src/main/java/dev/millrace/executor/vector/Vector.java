package dev.millrace.executor.vector;

import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** The values of one column for consecutive rows. It does not know its length: its arrays may be longer. */
public sealed interface Vector extends ColumnData
        permits LongVector, WideVector, QuotientVector, StandInVector, DictionaryVector, TextVector, ObjectVector {
    /** The value, in the class that {@link TypeKind} names. */
    @Nullable
    Object get(int row);

    boolean isNull(int row);

    /** False only if no row is NULL. */
    boolean mayHaveNulls();

    /** For one who needs every row as an object. Text then makes its strings, once for all who ask. */
    default Vector materialized() {
        return this;
    }
}
