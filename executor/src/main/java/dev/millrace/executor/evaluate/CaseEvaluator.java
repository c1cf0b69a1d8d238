package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CASE and COALESCE. Each branch sees only the rows that reach it, so a guard protects what follows it. */
final class CaseEvaluator implements Evaluator {
    private final List<Branch> branches = new ArrayList<>();
    private final EvaluationContext context;
    private final VectorBuffer result;

    /** @param when null for the ELSE branch, and in COALESCE, where a branch takes the rows for which it has a value */
    private record Branch(@Nullable Condition when, Evaluator then) {}

    CaseEvaluator(Call call, List<Symbol> layout, EvaluationContext context) {
        this.context = context;
        this.result = context.newBuffer();
        int index = 0;
        while (index < call.arguments().size()) {
            boolean conditional =
                    call.is(Operation.CASE) && index + 1 < call.arguments().size();
            Condition when =
                    conditional ? new ConditionCompiler(layout, context).compile(call.argument(index++)) : null;
            branches.add(new Branch(when, new ExpressionCompiler(layout, context).compile(call.argument(index++))));
        }
    }

    @Override
    public Vector evaluate(Batch batch) {
        try (EvaluationContext.Temporaries temporaries = context.borrow()) {
            Vector merged = new Evaluation(batch, temporaries).run();
            result.holdValues(merged, batch.size());
            return merged;
        }
    }

    /** The work on one batch. */
    private final class Evaluation {
        private final Batch batch;
        private final EvaluationContext.Temporaries temporaries;
        private final BatchSelector taking;
        private final VectorMerger merger;
        /** The positions in the whole batch of the rows that no branch has taken. */
        private final int[] remaining;

        private final int[] chosen;
        private final int[] others;

        Evaluation(Batch batch, EvaluationContext.Temporaries temporaries) {
            this.batch = batch;
            this.temporaries = temporaries;
            this.taking = temporaries.selector();
            this.merger = new VectorMerger(result, temporaries.buffer());
            this.remaining = temporaries.rows(batch.size());
            this.chosen = temporaries.rows(batch.size());
            this.others = temporaries.rows(batch.size());
        }

        Vector run() {
            BatchSelector undecided = temporaries.selector();
            int open = LongLoops.selectAll(batch.size(), remaining);
            for (int index = 0; open > 0; index++) {
                Batch rows = undecided.filter(batch, remaining, open);
                int taken = take(branches.get(index), rows, index == branches.size() - 1);
                open = LongLoops.selectOthers(chosen, taken, open, others);
                for (int row = 0; row < open; row++) {
                    remaining[row] = remaining[others[row]];
                }
            }
            return merger.merge(batch.size());
        }

        /** Hands the branch's values to the merger, and lists the rows that it took. */
        private int take(Branch branch, Batch rows, boolean last) {
            if (branch.when() != null) {
                int taken = branch.when().select(rows, chosen);
                if (taken > 0) {
                    Vector values = branch.then().evaluate(taking.filter(rows, chosen, taken));
                    keep(values, others, LongLoops.selectAll(taken, others));
                }
                return taken;
            }
            Vector values = branch.then().evaluate(rows);
            int taken = 0;
            for (int row = 0; row < rows.size(); row++) {
                chosen[taken] = row;
                taken += last || !values.isNull(row) ? 1 : 0;
            }
            if (taken > 0) {
                keep(values, chosen, taken);
            }
            return taken;
        }

        /** The next branch reuses the buffers behind the values, so they are copied. A whole batch of them is the result. */
        private void keep(Vector values, int[] sources, int taken) {
            VectorBuffer own = temporaries.buffer();
            int[] targets = temporaries.rows(taken);
            for (int index = 0; index < taken; index++) {
                targets[index] = remaining[chosen[index]];
            }
            merger.add(values.gather(sources, taken, taken == batch.size() ? result : own), targets, taken);
        }
    }
}
