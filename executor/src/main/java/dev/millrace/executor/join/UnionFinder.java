package dev.millrace.executor.join;

import dev.millrace.executor.vector.Batch;
import java.util.List;

/** The union of several hash joins, one for each arm of an OR. A pair that several arms find is listed once. */
public final class UnionFinder implements PairFinder {
    private final SpanFinder[] arms;

    /** @param arms without bounds, so that each lists a probe row's build rows in ascending order */
    public UnionFinder(List<SpanFinder> arms) {
        this.arms = arms.toArray(new SpanFinder[0]);
    }

    @Override
    public void start(Batch probe) {
        for (SpanFinder arm : arms) {
            arm.start(probe);
        }
    }

    @Override
    public int next(int[] probeRows, int[] buildRows) {
        int filled = 0;
        for (int probeRow = nextProbeRow();
                probeRow != Integer.MAX_VALUE && filled < probeRows.length;
                probeRow = nextProbeRow()) {
            int buildRow = Integer.MAX_VALUE;
            for (SpanFinder arm : arms) {
                buildRow = arm.nextProbeRow() == probeRow ? Math.min(buildRow, arm.nextBuildRow()) : buildRow;
            }
            for (SpanFinder arm : arms) {
                if (arm.nextProbeRow() == probeRow && arm.nextBuildRow() == buildRow) {
                    arm.advance();
                }
            }
            probeRows[filled] = probeRow;
            buildRows[filled++] = buildRow;
        }
        return filled;
    }

    @Override
    public int probeRowsWithPairs(int[] rows) {
        int count = 0;
        for (int probeRow = nextProbeRow(); probeRow != Integer.MAX_VALUE; probeRow = nextProbeRow()) {
            rows[count++] = probeRow;
            skip(probeRow);
        }
        return count;
    }

    @Override
    public void markBuildRows(boolean[] matched) {
        for (SpanFinder arm : arms) {
            arm.markBuildRows(matched);
        }
    }

    @Override
    public void skip(int probeRow) {
        for (SpanFinder arm : arms) {
            arm.skip(probeRow);
        }
    }

    @Override
    public boolean hasAtMostOnePairPerRow() {
        return false;
    }

    private int nextProbeRow() {
        int first = Integer.MAX_VALUE;
        for (SpanFinder arm : arms) {
            first = Math.min(first, arm.nextProbeRow());
        }
        return first;
    }
}
