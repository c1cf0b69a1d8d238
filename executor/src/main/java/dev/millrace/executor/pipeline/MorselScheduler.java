package dev.millrace.executor.pipeline;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.evaluate.EvaluationContext;
import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.operator.Operator;
import dev.millrace.executor.operator.Sink;
import dev.millrace.executor.operator.Source;
import dev.millrace.executor.operator.Stage;
import dev.millrace.executor.profile.Holdings;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.Batch;
import dev.millrace.planner.expression.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one source through a pipeline. The calling thread starts with all morsels; a thread without work takes the
 * second half of the longest range that is left, and opens a new run for it.
 */
final class MorselScheduler<R extends Operator> {
    /** With fewer morsels, waking another thread takes longer than the work. */
    private static final int MIN_PARALLEL_MORSELS = 3;
    /** Each run has to be merged, so a range is not split below this share of the whole. */
    private static final int SMALLEST_SHARE = 24;

    private final Source source;
    private final List<Stage> stages;
    private final Sink<R> sink;
    private final ExecutionContext context;
    private final Workers workers;
    private final List<Range> ranges = new ArrayList<>();
    private final Queue<Range> unclaimed = new ArrayDeque<>();

    /** If so, the calling thread does all the work. */
    private boolean runsUserCode;

    /** Adjacent morsels, which one thread works through. */
    private final class Range {
        final int start;
        int next;
        int end;

        @Nullable
        R run;

        @Nullable
        RuntimeException failure;

        Range(int start, int end) {
            this.start = start;
            this.next = start;
            this.end = end;
        }
    }

    /** One thread's operators. They outlive its runs, so they end in a switch to the current one. */
    private final class Worker implements Operator {
        private Operator run = batch -> false;

        IntPredicate reader(Reservation scratch) {
            EvaluationContext own = context.forEvaluators(scratch);
            Operator chain = this;
            for (int stage = stages.size() - 1; stage >= 0; stage--) {
                chain = stages.get(stage).create(chain, own);
            }
            runsUserCode |= own.runsUserCode();
            Operator first = chain;
            return source.reader(
                    batch -> {
                        context.token().check();
                        return first.push(batch);
                    },
                    scratch);
        }

        @Override
        public boolean push(Batch batch) {
            return run.push(batch);
        }
    }

    MorselScheduler(Source source, List<Stage> stages, Sink<R> sink, ExecutionContext context) {
        this.source = source;
        this.stages = stages;
        this.sink = sink;
        this.context = context;
        this.workers = context.workers();
    }

    void run() {
        int morsels = source.morsels();
        if (morsels == 0) {
            return;
        }
        try (Reservation scratch = context.memory().part()) {
            Holdings holdings = new Holdings(context.profile());
            scratch.reportTo(holdings::add);
            runTeam(morsels, scratch);
            holdings.release(scratch::release);
        }
        merge();
    }

    /** Makes the initial ranges, and returns the calling thread's. */
    private Range split(int morsels) {
        int runs = workers.splitter().initialRuns(morsels, workers.threads());
        for (long run = 0; run < runs; run++) {
            ranges.add(new Range((int) (run * morsels / runs), (int) ((run + 1) * morsels / runs)));
        }
        unclaimed.addAll(ranges);
        return unclaimed.remove();
    }

    private void merge() {
        ranges.sort(Comparator.comparingInt(range -> range.start));
        for (Range range : ranges) {
            // A failure counts only if a single thread would have reached it before the sink had enough.
            if (range.failure != null && !sink.stopsEarly()) {
                throw range.failure;
            }
            sink.accept(requireNonNull(range.run));
            // The sink may have released the run's memory.
            range.run = null;
            if (range.start > 0) {
                workers.splitter().merged();
            }
            if (sink.isSatisfied()) {
                return;
            }
            if (range.failure != null) {
                throw range.failure;
            }
        }
    }

    private void runTeam(int morsels, Reservation scratch) {
        List<Worker> team = Stream.generate(Worker::new)
                .limit(morsels < MIN_PARALLEL_MORSELS ? 1 : Math.min(workers.threads(), morsels))
                .toList();
        List<IntPredicate> readers = Lists.map(team, worker -> worker.reader(scratch));
        Range first = split(morsels);
        workers.run(runsUserCode ? 1 : team.size(), worker -> {
            for (Range range = worker == 0 ? first : steal(); range != null; range = steal()) {
                work(range, team.get(worker), readers.get(worker));
                if (range.failure != null) {
                    // Its evaluators have stopped halfway, so what they remember cannot be trusted.
                    return;
                }
            }
        });
    }

    private void work(Range range, Worker worker, IntPredicate reader) {
        boolean completed = false;
        try {
            R run = sink.openRun();
            range.run = run;
            worker.run = run;
            for (int morsel = take(range); morsel >= 0; morsel = take(range)) {
                workers.token().check();
                if (!reader.test(morsel)) {
                    return;
                }
            }
            sink.endRun(run);
            completed = true;
        } catch (MemoryRefusedException | QueryCancelledException e) {
            stopFrom(0);
            throw e;
        } catch (RuntimeException e) {
            range.failure = e;
        } finally {
            if (!completed) {
                stopFrom(range.start);
            }
        }
    }

    private synchronized int take(Range range) {
        return range.next < range.end ? range.next++ : -1;
    }

    private synchronized @Nullable Range steal() {
        if (!unclaimed.isEmpty()) {
            return unclaimed.remove();
        }
        Range longest = Collections.max(ranges, Comparator.comparingInt(range -> range.end - range.next));
        int half = (longest.end - longest.next) / 2;
        if (half < Math.max(1, source.morsels() / SMALLEST_SHARE / workers.threads())) {
            return null;
        }
        Range stolen = new Range(longest.end - half, longest.end);
        longest.end = stolen.start;
        ranges.add(stolen);
        return stolen;
    }

    /** Ends the ranges that start at the morsel or later: their rows would come after the last one that counts. */
    private synchronized void stopFrom(int morsel) {
        ranges.stream().filter(range -> range.start >= morsel).forEach(range -> range.end = range.next);
    }
}
