package dev.millrace.driver.h2.result;

import dev.millrace.driver.h2.value.H2Values;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.h2.value.DataType;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/** Turns the rows that H2 hands out one by one into batches. */
public final class RowReceiver {
    private static final int MAX_CHUNK_ROWS = 1024;
    /** A chunk of wide rows has fewer, so that its arrays stay small. */
    private static final int MAX_CHUNK_VALUES = 8192;
    /** A chunk is not reserved until it is flushed, so long values end it early. */
    private static final long CHUNK_BYTES = 256 << 10;

    private final List<SqlType> types;
    private final int[] positions;
    private final Consumer<Batch> rows;
    private final VectorBuffer[] buffers;
    private final @Nullable Object[][] chunk;
    private final int chunkRows;
    private int filled;
    private long bytes;

    /** @param positions where each of the columns is in H2's rows */
    public RowReceiver(List<Symbol> columns, int[] positions, Consumer<Batch> rows) {
        this.types = Lists.map(columns, Symbol::type);
        this.positions = positions;
        this.rows = rows;
        this.buffers = BatchSelector.newBuffers(columns.size());
        this.chunkRows = Math.min(MAX_CHUNK_ROWS, 1 + MAX_CHUNK_VALUES / (1 + columns.size()));
        this.chunk = new Object[columns.size()][chunkRows];
    }

    public void add(Value[] row) {
        for (int column = 0; column < chunk.length; column++) {
            Value value = row[positions[column]];
            SqlType type = types.get(column);
            // A server sends a CHAR as a VARCHAR.
            chunk[column][filled] = type.kind() == TypeKind.CHAR && DataType.isCharacterStringType(value.getValueType())
                    ? value.getString()
                    : H2Values.fromH2(value, type);
            bytes += ObjectVector.sizeOf(chunk[column][filled]);
        }
        if (++filled == chunkRows || bytes > CHUNK_BYTES) {
            flush();
        }
    }

    /** Must also be called after the last row. */
    public void flush() {
        Vector[] vectors = new Vector[chunk.length];
        Arrays.setAll(vectors, column -> buffers[column].encode(types.get(column), chunk[column], filled));
        rows.accept(Batch.of(filled, vectors));
        filled = 0;
        bytes = 0;
    }
}
