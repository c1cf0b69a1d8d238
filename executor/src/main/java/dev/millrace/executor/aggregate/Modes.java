package dev.millrace.executor.aggregate;

import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.hash.GroupTable;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** MODE: counts each pair of a group and a value in a hash table. Of equally frequent values, the first in the order wins. */
final class Modes {
    private static final int BATCH_SIZE = 2048;

    private Modes() {}

    static IntFunction<@Nullable Object> of(
            AggregateCall call, ValueLog log, int groupCount, Host host, Reservation memory, CancelToken token) {
        SortKey key = call.clauses().order().get(0);
        GroupTable table =
                new GroupTable(List.of(SqlType.INTEGER, key.symbol().type()), host, memory, LoopCache.NONE, token);
        Counter counts = count(table, log, groupCount, memory, token);
        table.releaseIndex();
        Vector groups = table.keys().column(0);
        Vector values = table.keys().column(1);
        SortColumn order =
                SortColumn.of(List.of(key), List.of(key.symbol()), host).get(0);
        int[] best = memory.ints(groupCount);
        Arrays.fill(best, -1);
        for (int pair = 0; pair < table.size(); pair++) {
            token.checkAt(pair);
            int group = (int) ((LongVector) groups).values()[pair];
            int rival = best[group];
            long lead = rival < 0 ? 1 : counts.count(pair) - counts.count(rival);
            if (!values.isNull(pair) && (lead > 0 || (lead == 0 && order.compare(values, pair, values, rival) < 0))) {
                best[group] = pair;
            }
        }
        return group -> best[group] < 0 ? null : values.get(best[group]);
    }

    private static Counter count(
            GroupTable table, ValueLog log, int groupCount, Reservation memory, CancelToken token) {
        Counter counts = new Counter(false, memory);
        VectorBuffer buffer = new VectorBuffer(memory);
        new RowSet(new Vector[] {log.values()}, log.size()).forEachBatch(BATCH_SIZE, token, memory, (batch, from) -> {
            long[] groups = buffer.longs(batch.size());
            for (int row = 0; row < batch.size(); row++) {
                groups[row] = log.groupOfRow()[from + row];
            }
            int[] pairs = buffer.codes(batch.size());
            Vector numbers = new LongVector(LongCodec.INTEGER, groups, null, null, 0, groupCount - 1L);
            table.assign(Batch.of(batch.size(), numbers, batch.vector(0)), pairs);
            if (table.size() > counts.counts().length) {
                counts.resize(Reservation.grownCapacity(counts.counts().length, table.size()));
            }
            counts.addRows(pairs, batch.size());
        });
        return counts;
    }
}
