package dev.millrace.executor.operator;

import dev.millrace.executor.aggregate.Aggregates;
import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.hash.GroupTable;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuilder;
import dev.millrace.executor.vector.WideVector;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.ValueOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Deals rows out by a hash of their keys, so that each thread groups whole partitions, in tables small enough for the
 * cache, and nothing has to be merged. The results are put back in the input's order, so the hash leaves no trace.
 */
public final class Repartition {
    private static final int ROWS_PER_PARTITION = 1 << 15;
    private static final int MAX_PARTITIONS = 256;

    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final RowSet rows;
    private final List<Symbol> layout;
    private final List<Symbol> keys;
    private final ExecutionContext context;
    private final int[] keyColumns;
    /** The row numbers, by partition, ascending within each. */
    private final int[] listed;

    private final int[] starts;

    /** What a thread does with one batch of a partition, whose rows have been assigned their groups. */
    private interface GroupedBatch {
        void accept(Batch batch, int[] groups, int groupCount);
    }

    public Repartition(RowSet rows, List<Symbol> layout, List<Symbol> keys, ExecutionContext context) {
        this.rows = rows;
        this.layout = layout;
        this.keys = keys;
        this.context = context;
        this.keyColumns = ExecutionContext.positions(keys, layout);
        // A multiple of the threads, so that none is left to finish alone.
        int threads = context.workers().threads();
        int partitions = Math.min(MAX_PARTITIONS, threads * (1 + rows.size() / ROWS_PER_PARTITION / threads));
        List<Boolean> byCode =
                IntStream.range(0, keys.size()).mapToObj(this::mayHashCodes).toList();
        byte[] partitionOf = context.memory().resize(new byte[0], rows.size());
        context.chunks().forEach(rows.size(), (from, to) -> {
            long[] hashes = hash(from, to, byCode);
            for (int row = from; row < to; row++) {
                partitionOf[row] = (byte) (((hashes[row - from] >>> Integer.SIZE) * partitions) >>> Integer.SIZE);
            }
        });
        starts = new int[partitions + 1];
        for (byte partition : partitionOf) {
            starts[partition & 0xFF]++;
        }

        for (int partition = 1; partition <= partitions; partition++) {
            starts[partition] += starts[partition - 1];
        }
        listed = context.memory().ints(rows.size());
        for (int row = rows.size() - 1; row >= 0; row--) {
            listed[--starts[partitionOf[row] & 0xFF]] = row;
        }
    }

    int[] filledPartitions() {
        return IntStream.range(0, starts.length - 1)
                .filter(partition -> starts[partition + 1] > starts[partition])
                .toArray();
    }

    /** The numbers of a partition's rows, ascending. */
    int[] rows(int partition, Reservation memory) {
        int[] own = memory.ints(starts[partition + 1] - starts[partition]);
        System.arraycopy(listed, starts[partition], own, 0, own.length);
        return own;
    }

    /** For each of those rows, the number of its key within the partition. */
    int[] keyNumbers(int partition, Reservation memory) {
        int[] numbers = memory.ints(starts[partition + 1] - starts[partition]);
        int[] filled = {0};
        group(partition, row -> {}, (batch, groups, count) -> {
                    System.arraycopy(groups, 0, numbers, filled[0], batch.size());
                    filled[0] += batch.size();
                })
                .release();
        return numbers;
    }

    /** True on the first row of each key. */
    public Vector markFirstRows() {
        long[] markers = context.memory().longs(rows.size());
        context.workers()
                .forEach(
                        starts.length - 1,
                        partition -> group(partition, row -> markers[row] = 1, (batch, groups, count) -> {})
                                .release());
        return LongVector.booleans(markers, null);
    }

    /** As {@link AggregateSink#finish}. */
    public Source aggregate(List<AggregateCall> calls, int[] columns) {
        Function<Reservation, Aggregates> newAggregates =
                Aggregates.factory(calls, layout, context.host(), context.memory(), context.loops(), context.token());
        RowSet[] results = new RowSet[starts.length - 1];
        boolean[] isFirst = context.memory().booleans(rows.size());
        context.workers().forEach(results.length, partition -> {
            Aggregates aggregates = newAggregates.apply(context.memory());
            GroupTable table = group(partition, row -> isFirst[row] = true, aggregates::add);
            table.releaseIndex();
            results[partition] = table.keys();
            aggregates
                    .finish(table.size(), context.workers().atMost(1))
                    .forEach(column -> results[partition] = results[partition].with(column));
        });
        int total = Arrays.stream(results).mapToInt(RowSet::size).sum();
        Vector[] byPartition = new Vector[columns.length];
        context.chunks().workersFor(total).forEach(columns.length, column -> {
            VectorBuilder all = new VectorBuilder(context.memory());
            Arrays.stream(results).forEach(result -> all.append(result.column(columns[column]), result.size(), total));
            byPartition[column] = all.build();
        });
        return new RowSetSource(
                new RowSet(byPartition, total), firstAppearanceOrder(isFirst, total), 0, total, context.batchSize());
    }

    /** A partition numbers its groups in the order of their first rows, so its n-th first row is its n-th group's. */
    private int[] firstAppearanceOrder(boolean[] isFirst, int total) {
        int[] groupAt = context.memory().ints(rows.size());
        int next = 0;
        for (int row : listed) {
            groupAt[row] = next;
            next += isFirst[row] ? 1 : 0;
        }
        int found = 0;
        for (int row = 0; found < total; row++) {
            groupAt[found] = groupAt[row];
            found += isFirst[row] ? 1 : 0;
        }
        return groupAt;
    }

    private GroupTable group(int partition, IntConsumer firstRow, GroupedBatch consumer) {
        GroupTable table = new GroupTable(
                Lists.map(keys, Symbol::type), context.host(), context.memory(), LoopCache.NONE, context.token());
        int[] groups = new int[context.batchSize()];
        int[] position = {starts[partition]};
        new RowSetSource(rows, listed, starts[partition], starts[partition + 1], context.batchSize())
                .readAll(
                        batch -> {
                            context.token().check();
                            int next = table.size();
                            table.assign(batch.project(keyColumns), groups);
                            for (int index = 0; index < batch.size(); index++) {
                                if (groups[index] == next) {
                                    firstRow.accept(listed[position[0] + index]);
                                    next++;
                                }
                            }
                            position[0] += batch.size();
                            consumer.accept(batch, groups, table.size());
                            return true;
                        },
                        context.memory());
        return table;
    }

    /** Decided once for all rows, as another query may be adding to the dictionary. */
    private boolean mayHashCodes(int key) {
        return rows.column(keyColumns[key]) instanceof DictionaryVector strings
                && strings.dictionary().hasDistinctValues(keys.get(key).type().kind());
    }

    /** Each column is one vector here, so equal values have equal numbers. Values that only H2 can compare add nothing. */
    private long[] hash(int from, int to, List<Boolean> byCode) {
        long[] hashes = new long[to - from];
        for (int key = 0; key < keyColumns.length; key++) {
            Vector column = rows.column(keyColumns[key]);
            SqlType type = keys.get(key).type();
            if (column instanceof LongVector longs) {
                for (int row = from; row < to; row++) {
                    hashes[row - from] = mix(hashes[row - from], longs.isNull(row) ? 0 : longs.values()[row]);
                }
            } else if (column instanceof WideVector wide) {
                for (int row = from; row < to; row++) {
                    hashes[row - from] = mix(
                            hashes[row - from], wide.isNull(row) ? 0 : mix(0, wide.highs()[row]) + wide.lows()[row]);
                }
            } else if (column instanceof DictionaryVector strings && byCode.get(key)) {
                for (int row = from; row < to; row++) {
                    hashes[row - from] = mix(hashes[row - from], strings.codes()[row]);
                }
            } else if (type.hasHashableValues()) {
                for (int row = from; row < to; row++) {
                    Object value = column.get(row);
                    hashes[row - from] = mix(
                            hashes[row - from],
                            value == null
                                    ? 0
                                    : ValueOrder.canonical(type.kind(), value).hashCode());
                }
            }
        }
        return hashes;
    }

    private static long mix(long hash, long value) {
        long mixed = (hash + value) * MULTIPLIER;
        return mixed ^ (mixed >>> Integer.SIZE);
    }
}
