package dev.millrace.executor.operator;

import dev.millrace.executor.aggregate.Aggregates;
import dev.millrace.executor.hash.GroupTable;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The groups of a stretch of rows, with their aggregates. */
final class Groups {
    private final int keyCount;
    private final GroupTable table;
    private final Aggregates aggregates;
    private final ExecutionContext context;
    private final Reservation memory;
    private final VectorBuffer groupBuffer;

    /** 1 if the first group has been given to the stretch before. */
    private int firstOwnGroup;

    Groups(List<Symbol> keys, Function<Reservation, Aggregates> newAggregates, ExecutionContext context) {
        this.memory = context.memory().part();
        this.groupBuffer = new VectorBuffer(memory);
        this.keyCount = keys.size();
        this.table =
                new GroupTable(Lists.map(keys, Symbol::type), context.host(), memory, context.loops(), context.token());
        this.aggregates = newAggregates.apply(memory);
        this.context = context;
    }

    int count() {
        return keyCount == 0 ? 1 : table.size();
    }

    boolean hasDenseKeys() {
        return table.hasDenseKeys();
    }

    boolean hasAscendingKeys() {
        return table.ascendingKeys().isPresent();
    }

    /** Makes room for so many groups, whose keys probably ascend. */
    void expectAscending(int groups) {
        table.expectAscending(groups);
        aggregates.ensureCapacity(groups);
    }

    void add(Batch batch, int[] keyColumns) {
        int[] groups = keyCount == 0 ? null : groupBuffer.codes(batch.size());
        if (groups != null) {
            table.assign(batch.project(keyColumns), groups);
        }
        aggregates.add(batch, groups, count());
    }

    /** Takes over the groups of the rows that follow, and releases all that they held. */
    void absorb(Groups later) {
        int[] groups = later.memory.ints(later.count());
        later.table.keys().forEachBatch(context.batchSize(), context.token(), memory, (batch, from) -> {
            int[] assigned = groupBuffer.codes(batch.size());
            table.assign(batch, assigned);
            System.arraycopy(assigned, 0, groups, from, batch.size());
        });
        aggregates.absorb(later.aggregates, groups, groups.length, count());
        later.release();
    }

    void release() {
        memory.close();
    }

    /** Whether the two share at most the group at their border, and {@link #settleBorder} can deal with that. */
    boolean mayStayApartFrom(Groups earlier) {
        GroupTable.KeySpan own = table.ascendingKeys().orElse(null);
        GroupTable.KeySpan before = earlier.table.ascendingKeys().orElse(null);
        return own != null
                && before != null
                && (own.first() > before.last() || (own.first() == before.last() && !aggregates.keepsRows()));
    }

    /** Gives the group at the border to the earlier stretch, if both have it. */
    void settleBorder(Groups earlier) {
        if (table.ascendingKeys().orElseThrow().first()
                == earlier.table.ascendingKeys().orElseThrow().last()) {
            earlier.aggregates.absorb(aggregates, new int[] {earlier.count() - 1}, 1, earlier.count());
            firstOwnGroup = 1;
        }
    }

    /** @param columns positions among the keys followed by the results */
    Source finish(int[] columns, long groupLimit, Workers workers) {
        table.releaseIndex();
        RowSet keys = table.keys();
        List<Vector> all = new ArrayList<>();
        for (int key = 0; key < keyCount; key++) {
            all.add(keys.column(key));
        }
        all.addAll(aggregates.finish(count(), workers));
        RowSet rows = new RowSet(all.toArray(new Vector[0]), count()).project(columns);
        return new RowSetSource(rows, null, firstOwnGroup, (int) Math.min(groupLimit, count()), context.batchSize());
    }
}
