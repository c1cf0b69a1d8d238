package dev.millrace.executor.join;

import dev.millrace.executor.evaluate.Evaluator;
import dev.millrace.executor.hash.JoinTable;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Operation;
import java.util.Arrays;
import java.util.List;

/** Finds a probe row's candidates as one span of a {@link JoinTable}: its key's rows, narrowed by any bounds. */
public final class SpanFinder implements PairFinder {
    private final JoinTable table;
    private final JoinTable.Prober prober;
    private final List<Evaluator> keys;
    private final List<Bound> bounds;
    private final VectorBuffer rowBuffer;
    private final VectorBuffer startBuffer;
    private final VectorBuffer endBuffer;
    private int[] rows = {};
    private int[] starts = {};
    private int[] ends = {};
    private int count;
    private int current;

    /**
     * A comparison of a build column, by which each key's rows are sorted, with a value of the probe row.
     *
     * @param order ascending, with NULLs first
     */
    public record Bound(Vector buildValues, SortColumn order, Operation comparison, Evaluator probeValue) {}

    public SpanFinder(JoinTable table, List<Evaluator> keys, List<Bound> bounds, Reservation scratch) {
        this.rowBuffer = new VectorBuffer(scratch);
        this.startBuffer = new VectorBuffer(scratch);
        this.endBuffer = new VectorBuffer(scratch);
        this.table = table;
        this.prober = table.newProber(scratch);
        this.keys = keys;
        this.bounds = bounds;
    }

    @Override
    public void start(Batch probe) {
        Vector[] keyVectors = new Vector[keys.size()];
        Arrays.setAll(keyVectors, key -> keys.get(key).evaluate(probe));
        rows = rowBuffer.codes(probe.size());
        starts = startBuffer.codes(probe.size());
        ends = endBuffer.codes(probe.size());
        count = prober.find(keyVectors, probe.size(), rows, starts);
        current = 0;
        for (int index = 0; index < count; index++) {
            int id = starts[index];
            starts[index] = table.start(id);
            ends[index] = table.start(id + 1);
        }
        for (Bound bound : bounds) {
            narrow(bound, bound.probeValue().evaluate(probe));
        }
    }

    @Override
    public int next(int[] probeRows, int[] buildRows) {
        int filled = 0;
        if (table.hasUniqueKeys() && current == 0) {
            for (; filled < count; filled++) {
                probeRows[filled] = rows[filled];
                buildRows[filled] = table.row(starts[filled]);
            }
            current = count;
        }
        while (current < count && filled < probeRows.length) {
            int taken = Math.min(ends[current] - starts[current], probeRows.length - filled);
            for (int index = 0; index < taken; index++) {
                probeRows[filled + index] = rows[current];
                buildRows[filled + index] = table.row(starts[current] + index);
            }
            filled += taken;
            starts[current] += taken;
            current += starts[current] == ends[current] ? 1 : 0;
        }
        return filled;
    }

    @Override
    public int probeRowsWithPairs(int[] into) {
        System.arraycopy(rows, 0, into, 0, count);
        return count;
    }

    /** Without bounds a key's rows are marked together, so the first tells whether that has happened. */
    @Override
    public void markBuildRows(boolean[] matched) {
        for (int index = 0; index < count; index++) {
            boolean done = bounds.isEmpty() && matched[table.row(starts[index])];
            for (int position = starts[index]; !done && position < ends[index]; position++) {
                matched[table.row(position)] = true;
            }
        }
    }

    @Override
    public void skip(int probeRow) {
        current += nextProbeRow() == probeRow ? 1 : 0;
    }

    @Override
    public boolean hasAtMostOnePairPerRow() {
        return table.hasUniqueKeys();
    }

    /** The probe row of the next pair; the largest int if there is none. */
    int nextProbeRow() {
        return current < count ? rows[current] : Integer.MAX_VALUE;
    }

    /** The build row of the next pair. */
    int nextBuildRow() {
        return table.row(starts[current]);
    }

    void advance() {
        current += ++starts[current] == ends[current] ? 1 : 0;
    }

    private void narrow(Bound bound, Vector probeValues) {
        boolean lower = bound.comparison() == Operation.GREATER || bound.comparison() == Operation.GREATER_OR_EQUAL;
        boolean afterEqual = bound.comparison() == Operation.GREATER || bound.comparison() == Operation.LESS_OR_EQUAL;
        Vector nullValue = new ObjectVector(new Object[1]);
        int kept = 0;
        for (int index = 0; index < count; index++) {
            int from = starts[index];
            int to = probeValues.isNull(rows[index]) ? from : ends[index];
            int edge = bound.order()
                    .search(bound.buildValues(), table::row, from, to, probeValues, rows[index], afterEqual);
            starts[kept] = lower
                    ? edge
                    : bound.order().search(bound.buildValues(), table::row, from, edge, nullValue, 0, true);
            ends[kept] = lower ? to : edge;
            rows[kept] = rows[index];
            kept += starts[kept] < ends[kept] ? 1 : 0;
        }
        count = kept;
    }
}
