package dev.millrace.executor.join;

import dev.millrace.executor.evaluate.Condition;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.type.SqlType;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists one thread's matches, a batch of pairs at a time: the finder's candidates that pass the residual condition. */
public final class Matcher {
    /** A column that is in no plan: the number of each pair's build row, which a group-join passes on. */
    public static final Symbol BUILD_ROW = new SymbolAllocator().create("build row", SqlType.INTEGER);

    private final PairFinder finder;
    private final @Nullable Condition residual;
    private final RowSet build;
    private final boolean numbered;
    private final ExecutionContext context;
    private final Pairs pairs;
    private final VectorBuffer passed;

    /**
     * @param residual over the probe columns followed by the build columns; null if every candidate matches
     * @param numbered whether the pairs end with {@link #BUILD_ROW}
     * @param context with the memory for this thread's buffers
     */
    public Matcher(
            PairFinder finder, @Nullable Condition residual, RowSet build, boolean numbered, ExecutionContext context) {
        this.numbered = numbered;
        this.passed = new VectorBuffer(context.memory());
        this.finder = finder;
        this.residual = residual;
        this.build = build;
        this.context = context;
        this.pairs = newPairs();
    }

    Pairs newPairs() {
        return new Pairs(build, finder.hasAtMostOnePairPerRow(), numbered, context.batchSize(), context.memory());
    }

    Reservation memory() {
        return context.memory();
    }

    int buildSize() {
        return build.size();
    }

    /** Hands each non-empty set of matches to the consumer, until that returns false. */
    boolean forEachMatch(Batch probe, Predicate<Pairs> consumer) {
        finder.start(probe);
        for (pairs.count = next(); pairs.count > 0; pairs.count = next()) {
            if (pairs.count == pairs.probeRows.length) {
                context.token().check();
            }
            if (residual != null) {
                keepPassing(residual, probe);
            }
            if (pairs.count > 0 && !consumer.test(pairs)) {
                return false;
            }
        }
        return true;
    }

    /** Writes the probe rows that have a match, and returns how many there are. */
    int matchedProbeRows(Batch probe, int[] rows) {
        if (residual == null) {
            finder.start(probe);
            return finder.probeRowsWithPairs(rows);
        }
        int[] count = {0};
        forEachMatch(probe, matches -> {
            for (int index = 0; index < matches.count; index++) {
                if (count[0] == 0 || rows[count[0] - 1] != matches.probeRows[index]) {
                    rows[count[0]++] = matches.probeRows[index];
                }
            }
            finder.skip(rows[count[0] - 1]);
            return true;
        });
        return count[0];
    }

    /** Flags the build rows that have a match. Threads share the flags, which only ever go from false to true. */
    void markBuildRows(Batch probe, boolean[] matched) {
        if (residual == null) {
            finder.start(probe);
            finder.markBuildRows(matched);
        } else {
            forEachMatch(probe, matches -> mark(matches, matched));
        }
    }

    static boolean mark(Pairs matches, boolean[] matched) {
        for (int index = 0; index < matches.count; index++) {
            matched[matches.buildRows[index]] = true;
        }
        return true;
    }

    private int next() {
        return finder.next(pairs.probeRows, pairs.buildRows);
    }

    private void keepPassing(Condition condition, Batch probe) {
        int[] kept = passed.codes(pairs.count);
        pairs.count = condition.select(pairs.toBatch(probe), kept);
        for (int index = 0; index < pairs.count; index++) {
            pairs.probeRows[index] = pairs.probeRows[kept[index]];
            pairs.buildRows[index] = pairs.buildRows[kept[index]];
        }
    }
}
