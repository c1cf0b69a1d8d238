package dev.millrace.executor.operator;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.evaluate.Evaluator;
import dev.millrace.executor.hash.JoinTable;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.plan.JoinKind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Streams one thread's probe rows past a join's build side. Its output has the probe columns, then the build columns
 * or the mark. If the build side is the left one, it only notes the matches that the join will need afterwards.
 */
public final class JoinProbe implements Operator {
    private final JoinKind kind;
    private final Build build;
    private final List<Evaluator> keys;
    private final @Nullable Condition residual;
    private final ExecutionContext context;
    private final Operator next;
    private final JoinTable.Prober prober;
    private final Pairs candidates;
    private final Pairs padded;
    private final VectorBuffer foundRows = new VectorBuffer();
    private final VectorBuffer foundIds = new VectorBuffer();
    private final VectorBuffer passed = new VectorBuffer();
    private final VectorBuffer marks = new VectorBuffer();
    private final BatchSelector selector = new BatchSelector();
    /** In a left join, the first probe row that has had neither a match nor its padding. */
    private int unsettled;
    /** In a semi, anti or mark join that builds the right side, the probe row that matched last. */
    private int lastMatchedRow = -1;

    /**
     * The side of a join that is held in memory.
     *
     * @param rows followed by a row of NULLs if unmatched probe rows are padded
     * @param matched per row, set when it finds a match; null unless this is the left side of other than an inner join
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Build(RowSet rows, JoinTable table, boolean @Nullable [] matched) {}

    /** Pairs of a probe row and a build row. */
    private final class Pairs {
        final int[] probeRows = new int[context.batchSize()];
        final int[] buildRows = new int[context.batchSize()];
        final BatchSelector probeSelector = new BatchSelector();
        final VectorBuffer[] buffers = BatchSelector.newBuffers(build.rows().width());
        int count;

        Batch toBatch(Batch probe) {
            // With one build row per key, as many pairs as probe rows are those rows in order.
            Batch left = build.table().hasUniqueKeys()
                    ? probeSelector.filter(probe, probeRows, count)
                    : probeSelector.select(probe, probeRows, count);
            return left.beside(build.rows().batch(buildRows, count, buffers));
        }
    }

    /** @param residual over the probe columns followed by the build columns; null if the keys are the whole condition */
    public JoinProbe(
            JoinKind kind,
            Build build,
            List<Evaluator> keys,
            @Nullable Condition residual,
            ExecutionContext context,
            Operator next) {
        this.kind = kind;
        this.build = build;
        this.keys = keys;
        this.residual = residual;
        this.context = context;
        this.next = next;
        this.prober = build.table().newProber();
        this.candidates = new Pairs();
        this.padded = new Pairs();
    }

    @Override
    public boolean push(Batch batch) {
        Vector[] keyVectors = new Vector[keys.size()];
        Arrays.setAll(keyVectors, key -> keys.get(key).evaluate(batch));
        int[] rows = foundRows.codes(batch.size());
        int[] ids = foundIds.codes(batch.size());
        int found = prober.find(keyVectors, batch.size(), rows, ids);
        if (kind.outputsRight()) {
            unsettled = 0;
            padded.count = 0;
            return expand(batch, rows, ids, found)
                    && (!padsProbeRows() || (padUpTo(batch, batch.size()) && flushPadded(batch)));
        }
        if (build.matched() != null) {
            return residual == null ? markKeys(build.matched(), ids, found) : expand(batch, rows, ids, found);
        }
        return emitByMatch(batch, rows, residual == null ? found : keepMatched(batch, rows, ids, found));
    }

    private boolean padsProbeRows() {
        return kind == JoinKind.LEFT && build.matched() == null;
    }

    /** Lists the pairs with equal keys, a batch at a time. */
    private boolean expand(Batch batch, int[] rows, int[] ids, int found) {
        JoinTable table = build.table();
        int[] probeRows = candidates.probeRows;
        int[] buildRows = candidates.buildRows;
        if (table.hasUniqueKeys()) {
            System.arraycopy(rows, 0, probeRows, 0, found);
            for (int index = 0; index < found; index++) {
                buildRows[index] = table.row(ids[index]);
            }
            return found == 0 || consume(batch, found);
        }
        int count = 0;
        for (int index = 0; index < found; index++) {
            int end = table.start(ids[index] + 1);
            for (int position = table.start(ids[index]); position < end && !isDecided(rows[index]); position++) {
                probeRows[count] = rows[index];
                buildRows[count++] = table.row(position);
                if (count == probeRows.length) {
                    context.token().check();
                    if (!consume(batch, count)) {
                        return false;
                    }
                    count = 0;
                }
            }
        }
        return count == 0 || consume(batch, count);
    }

    /** Whether a probe row needs no more pairs, because only the existence of a match matters and it has one. */
    private boolean isDecided(int probeRow) {
        return probeRow == lastMatchedRow;
    }

    private boolean consume(Batch batch, int count) {
        candidates.count = count;
        if (residual != null) {
            int[] kept = passed.codes(count);
            int keptCount = residual.select(candidates.toBatch(batch), kept);
            for (int index = 0; index < keptCount; index++) {
                candidates.probeRows[index] = candidates.probeRows[kept[index]];
                candidates.buildRows[index] = candidates.buildRows[kept[index]];
            }
            candidates.count = keptCount;
        }
        boolean[] matched = build.matched();
        for (int index = 0; matched != null && index < candidates.count; index++) {
            matched[candidates.buildRows[index]] = true;
        }
        if (!kind.outputsRight()) {
            noteProbeMatches(batch);
            return true;
        }
        return padsProbeRows() ? emitPadded(batch) : candidates.count == 0 || next.push(candidates.toBatch(batch));
    }

    private void noteProbeMatches(Batch batch) {
        if (build.matched() == null) {
            boolean[] probeMatched = marks.nulls(batch.size());
            for (int index = 0; index < candidates.count; index++) {
                lastMatchedRow = candidates.probeRows[index];
                probeMatched[lastMatchedRow] = true;
            }
        }
    }

    /** Compacts the rows that have a key match to those that have a pair which passes the residual too. */
    private int keepMatched(Batch batch, int[] rows, int[] ids, int found) {
        boolean[] probeMatched = marks.nulls(batch.size());
        Arrays.fill(probeMatched, 0, batch.size(), false);
        lastMatchedRow = -1;
        expand(batch, rows, ids, found);
        int kept = 0;
        for (int index = 0; index < found; index++) {
            rows[kept] = rows[index];
            kept += probeMatched[rows[index]] ? 1 : 0;
        }
        return kept;
    }

    /** All rows of a key are marked together, so its first tells whether that has happened. Threads may repeat it. */
    private boolean markKeys(boolean[] matched, int[] ids, int found) {
        JoinTable table = build.table();
        for (int index = 0; index < found; index++) {
            int start = table.start(ids[index]);
            if (!matched[table.row(start)]) {
                for (int position = start; position < table.start(ids[index] + 1); position++) {
                    matched[table.row(position)] = true;
                }
            }
        }
        return true;
    }

    private boolean emitByMatch(Batch batch, int[] matchedRows, int matchedCount) {
        if (kind == JoinKind.MARK) {
            long[] values = marks.longs(batch.size());
            Arrays.fill(values, 0, batch.size(), 0);
            for (int index = 0; index < matchedCount; index++) {
                values[matchedRows[index]] = 1;
            }
            return next.push(batch.beside(Batch.of(batch.size(), LongVector.booleans(values, null))));
        }
        int[] rows = kind == JoinKind.SEMI ? matchedRows : passed.codes(batch.size());
        int count = kind == JoinKind.SEMI
                ? matchedCount
                : LongLoops.selectOthers(matchedRows, matchedCount, batch.size(), rows);
        return count == 0 || next.push(selector.filter(batch, rows, count));
    }

    /** Emits the matches with the unmatched probe rows in their places between them. */
    private boolean emitPadded(Batch batch) {
        for (int index = 0; index < candidates.count; index++) {
            int probeRow = candidates.probeRows[index];
            if (!padUpTo(batch, probeRow) || !addPadded(batch, probeRow, candidates.buildRows[index])) {
                return false;
            }
            unsettled = probeRow + 1;
        }
        return true;
    }

    private boolean padUpTo(Batch batch, int end) {
        for (; unsettled < end; unsettled++) {
            if (!addPadded(batch, unsettled, build.rows().size())) {
                return false;
            }
        }
        return true;
    }

    private boolean addPadded(Batch batch, int probeRow, int buildRow) {
        padded.probeRows[padded.count] = probeRow;
        padded.buildRows[padded.count++] = buildRow;
        return padded.count < padded.probeRows.length || flushPadded(batch);
    }

    private boolean flushPadded(Batch batch) {
        boolean more = padded.count == 0 || next.push(padded.toBatch(batch));
        padded.count = 0;
        return more;
    }
}
