package dev.millrace.executor.operator;

import dev.millrace.executor.hash.GroupTable;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.type.SqlType;
import java.util.List;

/** Flags the first row of each key. The keys are split among the threads by hash, so no table is shared. */
public final class DistinctMarker {
    private static final int PARALLEL_ROWS = 1 << 15;

    private DistinctMarker() {}

    /** The marker for each row of a set that has just the key columns. */
    public static Vector mark(RowSet keys, List<SqlType> types, ExecutionContext context) {
        long[] markers = context.memory().longs(keys.size());
        int partitions = keys.size() < PARALLEL_ROWS ? 1 : context.workers().threads();
        context.workers().forEach(partitions, partition -> {
            GroupTable table = new GroupTable(types, context.host(), context.memory());
            BatchSelector selector = new BatchSelector();
            int[] rows = new int[context.batchSize()];
            int[] groups = new int[context.batchSize()];
            keys.forEachBatch(context.batchSize(), context.token(), (batch, from) -> {
                int count = selectPartition(batch, partition, partitions, rows);
                int next = table.size();
                if (count > 0) {
                    table.assign(selector.filter(batch, rows, count), groups);
                }
                for (int index = 0; index < count; index++) {
                    if (groups[index] == next) {
                        markers[from + rows[index]] = 1;
                        next++;
                    }
                }
            });
            table.release();
        });
        return LongVector.booleans(markers, null);
    }

    /** Each column is one vector here, so equal values have equal numbers. Other representations do not take part. */
    private static int selectPartition(Batch batch, int partition, int partitions, int[] rows) {
        int kept = 0;
        for (int row = 0; row < batch.size(); row++) {
            long hash = 0;
            for (int column = 0; partitions > 1 && column < batch.width(); column++) {
                Vector vector = batch.vector(column);
                hash = 31 * hash + (vector instanceof LongVector longs && !longs.isNull(row) ? longs.values()[row] : 0);
            }
            rows[kept] = row;
            kept += (int) ((hash * 0x9E3779B97F4A7C15L) >>> 40) % partitions == partition ? 1 : 0;
        }
        return kept;
    }
}
