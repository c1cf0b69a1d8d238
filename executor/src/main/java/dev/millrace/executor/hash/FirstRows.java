package dev.millrace.executor.hash;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.Chunks;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Finds for each row the first one that has the same key. Only hashes are dealt out into partitions, within each chunk of
 * rows, so that every step works in the cache and no thread waits for another. Rows with equal hashes are compared last.
 * Should two differ, all is done again with another seed, so the hash leaves no trace.
 */
final class FirstRows {
    private static final int MAX_PARTITION_BITS = 10;

    private final List<KeyColumn> columns;
    private final int size;
    private final Chunks chunks;
    private final Reservation scratch;
    private final int partitionBits;
    private final int partitions;

    /** Within each chunk these are ordered by partition, and then by row. */
    private final long[] dealtHashes;

    private final int[] dealtRows;
    /** Per chunk, the position at which each partition ends. */
    private final int[] ends;
    /** First by the positions of the dealt rows, and in the end by row. */
    private final int[] firsts;

    private FirstRows(List<KeyColumn> columns, int[] firsts, Reservation scratch, Chunks chunks) {
        this.columns = columns;
        this.firsts = firsts;
        this.size = firsts.length;
        this.chunks = chunks;
        this.scratch = scratch;
        int wanted = Math.max(0, chunks.count(size) - 1);
        this.partitionBits = Math.min(MAX_PARTITION_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(wanted));
        this.partitions = 1 << partitionBits;
        this.dealtHashes = scratch.longs(size);
        this.dealtRows = scratch.ints(size);
        this.ends = scratch.ints(Reservation.grownCapacity(0, (long) chunks.count(size) * partitions));
    }

    static int[] of(RowSet keys, List<SqlType> types, Host host, Reservation memory, Chunks chunks) {
        int[] firsts = memory.ints(keys.size());
        try (Reservation scratch = memory.part()) {
            List<KeyColumn> columns = new ArrayList<>();
            for (int key = 0; key < keys.width(); key++) {
                columns.addAll(KeyColumn.of(
                        keys.column(key),
                        keys.size(),
                        types.get(key),
                        host,
                        scratch,
                        chunks.workers().token()));
            }
            FirstRows search = new FirstRows(columns, firsts, scratch, chunks);
            boolean found = false;
            while (!found) {
                found = search.run(ThreadLocalRandom.current().nextLong());
            }
        }
        return firsts;
    }

    /** False if different keys have had the same hash. */
    private boolean run(long seed) {
        chunks.forEach(size, (from, to) -> deal(from, to, seed));
        AtomicInteger next = new AtomicInteger();
        chunks.workers().run(Math.min(partitions, chunks.workers().threads()), worker -> matchPartitions(next));
        boolean exact = columns.size() == 1 && columns.get(0).hashesExactly();
        AtomicBoolean agreed = new AtomicBoolean(true);
        chunks.forEach(size, (from, to) -> {
            restoreOrder(from, to);
            if (!exact && !columns.stream().allMatch(column -> column.agrees(firsts, from, to))) {
                agreed.set(false);
            }
        });
        return agreed.get();
    }

    /** A counting sort of one chunk. */
    private void deal(int from, int to, long seed) {
        try (Reservation own = scratch.part()) {
            long[] hashes = own.longs(to - from);
            Arrays.fill(hashes, seed);
            columns.forEach(column -> column.mixInto(hashes, from, to, seed));
            int[] positions = own.ints(partitions);
            for (long hash : hashes) {
                positions[partitionOf(hash)]++;
            }
            for (int partition = 0, start = from; partition < partitions; partition++) {
                int count = positions[partition];
                positions[partition] = start;
                start += count;
            }
            for (int index = 0; index < hashes.length; index++) {
                int position = positions[partitionOf(hashes[index])]++;
                dealtHashes[position] = hashes[index];
                dealtRows[position] = from + index;
            }
            System.arraycopy(positions, 0, ends, from / chunks.rowsPerChunk() * partitions, partitions);
        }
    }

    private int partitionOf(long hash) {
        return (int) hash >>> (Integer.SIZE - MAX_PARTITION_BITS) & (partitions - 1);
    }

    private void matchPartitions(AtomicInteger next) {
        try (Reservation own = scratch.part()) {
            int chunkCount = chunks.count(size);
            Table table = new Table(own);
            for (int partition = next.getAndIncrement(); partition < partitions; partition = next.getAndIncrement()) {
                int rows = 0;
                for (int chunk = 0; chunk < chunkCount; chunk++) {
                    rows += ends[chunk * partitions + partition] - start(chunk, partition);
                }
                table.reset(rows);
                for (int chunk = 0; chunk < chunkCount; chunk++) {
                    chunks.workers().token().check();
                    table.match(start(chunk, partition), ends[chunk * partitions + partition]);
                }
            }
        }
    }

    private int start(int chunk, int partition) {
        return chunk == 0 && partition == 0 ? 0 : ends[chunk * partitions + partition - 1];
    }

    private void restoreOrder(int from, int to) {
        try (Reservation own = scratch.part()) {
            int[] byRow = own.ints(to - from);
            for (int position = from; position < to; position++) {
                byRow[dealtRows[position] - from] = firsts[position];
            }
            System.arraycopy(byRow, 0, firsts, from, byRow.length);
        }
    }

    /** The distinct hashes of one partition at a time, numbered from 1, each with its first row. */
    private final class Table {
        private final Reservation memory;
        private int[] slots = {};
        private long[] hashes = {};
        private int[] rows = {};
        private int mask;
        private int count;

        Table(Reservation memory) {
            this.memory = memory;
        }

        void reset(int mostRows) {
            int length = Reservation.grownCapacity(0, Long.highestOneBit(2L * mostRows + 1) << 1);
            slots = slots.length < length ? memory.resize(slots, length) : slots;
            Arrays.fill(slots, 0, length, 0);
            if (rows.length <= mostRows) {
                hashes = memory.resize(hashes, length / 2);
                rows = memory.resize(rows, length / 2);
            }
            mask = length - 1;
            count = 0;
        }

        void match(int from, int to) {
            for (int position = from; position < to; position++) {
                long hash = dealtHashes[position];
                int slot = (int) (hash >>> Integer.SIZE) & mask;
                int entry = slots[slot];
                while (entry != 0 && hashes[entry] != hash) {
                    slot = (slot + 1) & mask;
                    entry = slots[slot];
                }
                if (entry == 0) {
                    entry = ++count;
                    slots[slot] = entry;
                    hashes[entry] = hash;
                    rows[entry] = dealtRows[position];
                }
                firsts[position] = rows[entry];
            }
        }
    }
}
