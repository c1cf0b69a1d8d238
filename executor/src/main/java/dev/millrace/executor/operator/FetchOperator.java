package dev.millrace.executor.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.store.KeyRange;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.executor.store.TableSnapshot;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.FetchNode;
import dev.millrace.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads columns from H2's snapshot by row key, and puts them after those of each batch. The key is its first column. */
public final class FetchOperator implements Operator {
    private final TableSnapshot table;
    private final int[] columns;
    private final List<SqlType> types;

    private final Reservation memory;
    private final CancelToken token;
    private final Operator next;

    /** @param wanted some of the node's fetched symbols */
    public FetchOperator(
            TableSnapshot table,
            FetchNode node,
            List<Symbol> wanted,
            Reservation memory,
            CancelToken token,
            Operator next) {
        this.table = table;
        this.columns = wanted.stream().mapToInt(node::columnOf).toArray();
        this.types = Lists.map(wanted, Symbol::type);

        this.memory = memory;
        this.token = token;
        this.next = next;
    }

    @Override
    public boolean push(Batch batch) {
        Vector keys = batch.vector(0);
        try (Reservation values = memory.part()) {
            values.reserve((long) (2 * Long.BYTES + Integer.BYTES) * batch.size());
            // In key order, neighbours find their page in H2's cache.
            long[] distinct = IntStream.range(0, batch.size())
                    .filter(row -> !keys.isNull(row))
                    .mapToLong(row -> keyAt(keys, row))
                    .sorted()
                    .distinct()
                    .toArray();
            int[] places = new int[batch.size()];
            Arrays.setAll(places, row -> keys.isNull(row) ? -1 : Arrays.binarySearch(distinct, keyAt(keys, row)));
            RowSet rows = read(distinct, values);
            Vector[] fetched = new Vector[columns.length];
            Arrays.setAll(fetched, column -> arranged(rows.column(column), types.get(column), places, values));
            return next.push(batch.beside(Batch.of(batch.size(), fetched)));
        }
    }

    private RowSet read(long[] keys, Reservation values) {
        RowCollector rows = new RowCollector(columns, types, table.sharesValues(), values, token);
        rows.ensureCapacity(keys.length);
        for (long key : keys) {
            token.check();
            table.read(new KeyRange(key, key), rows);
        }
        if (rows.size() != keys.length) {
            throw new IllegalStateException("the snapshot lacks a row that a scan has seen in it");
        }
        return rows.build();
    }

    /** @param places for each row of the batch, that of its value; negative for NULL */
    private static Vector arranged(Vector column, SqlType type, int[] places, Reservation values) {
        VectorBuffer buffer = new VectorBuffer(values);
        @Nullable Object[] cells = buffer.objects(places.length);
        for (int row = 0; row < places.length; row++) {
            cells[row] = places[row] < 0 ? null : column.get(places[row]);
        }
        return buffer.encode(type, cells, places.length);
    }

    private static long keyAt(Vector keys, int row) {
        return (Long) requireNonNull(keys.get(row));
    }
}
