package dev.millrace.driver.h2;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import org.h2.value.DataType;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/** Turns the rows that H2 hands out one by one into vectors, which the budget accounts for. */
final class RowReceiver {
    private static final int CHUNK = 1024;
    /** A chunk is not reserved until it is flushed, so long values end it early. */
    private static final long CHUNK_BYTES = 256 << 10;

    private final List<SqlType> types;
    private final int[] positions;
    private final RowSetBuilder rows;
    private final VectorBuffer[] buffers;
    private final @Nullable Object[][] chunk;
    private int filled;
    private long bytes;

    /** @param positions where each of the columns is in H2's rows */
    RowReceiver(List<Symbol> columns, int[] positions, Reservation memory) {
        this.types = Lists.map(columns, Symbol::type);
        this.positions = positions;
        this.rows = new RowSetBuilder(columns.size(), memory);
        this.buffers = BatchSelector.newBuffers(columns.size());
        this.chunk = new Object[columns.size()][CHUNK];
    }

    void add(Value[] row) {
        for (int column = 0; column < chunk.length; column++) {
            Value value = row[positions[column]];
            SqlType type = types.get(column);
            // A server sends a CHAR as a VARCHAR.
            chunk[column][filled] = type.kind() == TypeKind.CHAR && DataType.isCharacterStringType(value.getValueType())
                    ? value.getString()
                    : H2Values.fromH2(value, type);
            bytes += ObjectVector.sizeOf(chunk[column][filled]);
        }
        if (++filled == CHUNK || bytes > CHUNK_BYTES) {
            flush();
        }
    }

    RowSet finish() {
        flush();
        return rows.build();
    }

    private void flush() {
        Vector[] vectors = new Vector[chunk.length];
        Arrays.setAll(vectors, column -> buffers[column].encode(types.get(column), chunk[column], filled));
        rows.append(Batch.of(filled, vectors), filled);
        filled = 0;
        bytes = 0;
    }
}
