package dev.millrace.driver.h2.storage;

import dev.millrace.driver.h2.value.LargeObject;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.ResultRows;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.SqlType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.h2.engine.SessionLocal;
import org.jspecify.annotations.Nullable;

/**
 * Rows whose large objects outlive changes to their table. As in a result of H2's own, each has a second reference in
 * H2's storage, which the session drops when it closes or LOB_TIMEOUT has passed. No content is copied.
 */
public final class RowsWithCopies implements ResultRows {
    /** A copy's entries here, in the session and in H2's maps. */
    private static final int COPY_BYTES = 512;

    private final ResultRows rows;
    private final List<SqlType> types;
    private final Map<LargeObject, LargeObject> copies;

    private RowsWithCopies(ResultRows rows, List<SqlType> types, Map<LargeObject, LargeObject> copies) {
        this.rows = rows;
        this.types = types;
        this.copies = copies;
    }

    /** The rows themselves if none refers to a table's storage. The statement's snapshot must still be held. */
    public static ResultRows of(
            ResultRows rows, List<SqlType> types, SessionLocal session, Reservation memory, CancelToken token) {
        int[] columns = IntStream.range(0, types.size())
                .filter(column -> types.get(column).isLargeObject())
                .toArray();
        Map<LargeObject, LargeObject> copies = new HashMap<>();
        for (int row = 0; columns.length > 0 && row < rows.size(); row++) {
            token.checkAt(row);
            for (int column : columns) {
                if (rows.value(row, column) instanceof LargeObject object
                        && object.value().isLinkedToTable()) {
                    copies.computeIfAbsent(object, absent -> copy(object, session, memory));
                }
            }
        }
        return copies.isEmpty() ? rows : new RowsWithCopies(rows, types, copies);
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public @Nullable Object value(int row, int column) {
        Object value = rows.value(row, column);
        return value instanceof LargeObject object ? copies.getOrDefault(object, object) : value;
    }

    @Override
    public RowSet onHeap(Reservation memory) {
        RowsWithCopies loaded = new RowsWithCopies(rows.onHeap(memory), types, copies);
        Vector[] columns = new Vector[types.size()];
        Arrays.setAll(columns, column -> {
            VectorBuffer buffer = new VectorBuffer(memory);
            @Nullable Object[] cells = buffer.objects(size());
            IntStream.range(0, size()).forEach(row -> cells[row] = loaded.value(row, column));
            return buffer.encode(types.get(column), cells, size());
        });
        return new RowSet(columns, size());
    }

    @Override
    public void release() {
        rows.release();
    }

    private static LargeObject copy(LargeObject object, SessionLocal session, Reservation memory) {
        memory.reserve(COPY_BYTES);
        LargeObject copy = new LargeObject(object.value().copyToResult());
        // A read-only database makes none.
        if (!copy.equals(object)) {
            session.addTemporaryLob(copy.value());
        }
        return copy;
    }
}
