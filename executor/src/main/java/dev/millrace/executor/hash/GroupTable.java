package dev.millrace.executor.hash;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.SqlType;
import java.util.List;
import java.util.Optional;

/** Numbers the distinct keys of a stream of rows in order of first appearance, and keeps each key as first met. */
public final class GroupTable {
    private static final int CATCH_UP_ROWS = 2048;

    private final KeyParts parts;
    /** Has the first so many keys. It is left behind while the cache knows them all. */
    private final KeyTable table;

    private final RowSetBuilder keys;
    private final SmallKeyCache cache;
    /** Of all but the keys. */
    private final Reservation index;

    private final BatchSelector missed;
    private final BatchSelector added;
    private final VectorBuffer missedRows;
    private final VectorBuffer missedIds;
    private final VectorBuffer addedRows;

    private final FusedLoop loop;
    private final CancelToken token;

    /** Whether the last batch had only keys that the cache knew, as the next then probably has. */
    private boolean settled;

    private int expectedAscending;

    /** Encoded keys, which compare with those of any table of the same type. */
    public record KeySpan(long first, long last) {}

    public GroupTable(List<SqlType> types, Host host, Reservation memory, LoopCache loops, CancelToken token) {
        this.token = token;
        loop = loops.newLoop();
        index = memory.part();
        missed = new BatchSelector(index);
        added = new BatchSelector(index);
        missedRows = new VectorBuffer(index);
        missedIds = new VectorBuffer(index);
        addedRows = new VectorBuffer(index);
        parts = KeyParts.of(Lists.map(types, type -> new KeyEncoder(type, host, index)));
        table = new KeyTable(parts.width(), index, token);
        keys = new RowSetBuilder(types.size(), memory);
        cache = new SmallKeyCache(types, keys, index);
    }

    public int size() {
        return keys.size();
    }

    /** Whether the latest keys have been found without hashing. */
    public boolean hasDenseKeys() {
        return cache.knowsAll();
    }

    /** Each group's key, in the order of the numbers. */
    public RowSet keys() {
        return keys.build();
    }

    /** The first and the last key, if there is one key column of plain numbers, which ascend from group to group. */
    public Optional<KeySpan> ascendingKeys() {
        return keysAscend() && KeyEncoder.isPlain(table.key(0))
                ? Optional.of(new KeySpan(table.key(0), table.key(size() - 1)))
                : Optional.empty();
    }

    /** Makes room for so many keys. While they ascend, the cache is left out, as it would only be refilled over and over. */
    public void expectAscending(int groups) {
        expectedAscending = groups;
        table.makeRoom(groups);
    }

    /** Writes the group of each row of a batch that has just the key columns. */
    public void assign(Batch batch, int[] groups) {
        int[] rows = missedRows.codes(batch.size());
        if (settled && cache.assignKnown(batch, groups, rows, loop)) {
            return;
        }
        boolean ascending = expectedAscending > 0 && (size() == 0 || keysAscend());
        if (ascending || !cache.locate(batch)) {
            settled = false;
            cache.noteBypassed();
            lookUp(batch, groups);
            return;
        }
        int count = cache.get(batch.size(), groups, rows);
        settled = count == 0;
        if (count > 0 && cache.knowsAll()) {
            int found = cache.addNew(rows, count, size(), groups);
            keys.append(added.filter(batch, rows, found), found, expectedAscending);
        } else if (count > 0) {
            int[] ids = missedIds.codes(count);
            lookUp(missed.filter(batch, rows, count), ids);
            for (int miss = 0; miss < count; miss++) {
                groups[rows[miss]] = ids[miss];
                cache.put(rows[miss], ids[miss]);
            }
        }
    }

    /** Frees all but the keys. */
    public void releaseIndex() {
        table.release();
        cache.release();
        index.close();
    }

    public void release() {
        releaseIndex();
        keys.release();
    }

    private boolean keysAscend() {
        while (table.size() < size() && (table.size() == 0 || table.ascends())) {
            catchUp();
        }
        return table.ascends();
    }

    /** Gives the hash table some of the keys that it lacks. */
    private void catchUp() {
        token.check();
        int from = table.size();
        int count = Math.min(CATCH_UP_ROWS, size() - from);
        try (Reservation scratch = index.part()) {
            RowSet known = keys.build();
            Batch batch = known.batch(from, count, BatchSelector.newBuffers(known.width(), scratch));
            table.add(parts.encode(batch::vector, count), count, scratch.ints(count));
        }
    }

    private void lookUp(Batch batch, int[] groups) {
        while (table.size() < size()) {
            catchUp();
        }
        int count = batch.size();
        long[][] encoded = parts.encode(batch::vector, count);
        int before = table.size();
        table.add(encoded, count, groups);
        int[] firstRows = addedRows.codes(count + 1);
        int found = 0;
        for (int row = 0; table.size() > before && row < count; row++) {
            firstRows[found] = row;
            found += groups[row] == before + found ? 1 : 0;
        }
        if (found > 0) {
            keys.append(added.filter(batch, firstRows, found), found, expectedAscending);
        }
    }
}
