package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchSelector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** CASE and COALESCE. Each branch sees only the rows that reach it, so a guard protects what follows it. */
final class CaseEvaluator implements Evaluator {
    private final List<Branch> branches = new ArrayList<>();
    private final BatchSelector undecided = new BatchSelector();
    private final VectorBuffer remainingRows = new VectorBuffer();
    private final VectorBuffer chosenRows = new VectorBuffer();
    private final VectorBuffer otherRows = new VectorBuffer();
    private final VectorMerger merger = new VectorMerger();

    /**
     * @param when null for the ELSE branch, and in COALESCE, where a branch takes the rows for which it has a value
     * @param rows holds the positions of its rows in the whole batch
     */
    private record Branch(
            @Nullable Condition when, Evaluator then, BatchSelector selector, VectorBuffer rows, VectorBuffer values) {
        Branch(@Nullable Condition when, Evaluator then) {
            this(when, then, new BatchSelector(), new VectorBuffer(), new VectorBuffer());
        }
    }

    CaseEvaluator(Call call, Supplier<ExpressionCompiler> compilers) {
        int index = 0;
        while (index < call.arguments().size()) {
            boolean conditional =
                    call.is(Operation.CASE) && index + 1 < call.arguments().size();
            Condition when = conditional ? compilers.get().compileCondition(call.argument(index++)) : null;
            branches.add(new Branch(when, compilers.get().compile(call.argument(index++))));
        }
    }

    @Override
    public Vector evaluate(Batch batch) {
        int[] remaining = remainingRows.codes(batch.size());
        int[] chosen = chosenRows.codes(batch.size());
        int[] others = otherRows.codes(batch.size());
        int open = LongLoops.selectAll(batch.size(), remaining);
        merger.clear();
        for (int index = 0; open > 0; index++) {
            Branch branch = branches.get(index);
            Batch rows = undecided.filter(batch, remaining, open);
            int taken = take(branch, rows, index == branches.size() - 1, chosen, remaining);
            open = LongLoops.selectOthers(chosen, taken, open, others);
            for (int row = 0; row < open; row++) {
                remaining[row] = remaining[others[row]];
            }
        }
        return merger.merge(batch.size());
    }

    /** Hands the branch's values to the merger, and lists the rows that it took. */
    private int take(Branch branch, Batch rows, boolean last, int[] chosen, int[] positions) {
        int taken = 0;
        Vector values;
        if (branch.when() != null) {
            taken = branch.when().select(rows, chosen);
            if (taken == 0) {
                return 0;
            }
            values = branch.then().evaluate(branch.selector().filter(rows, chosen, taken));
        } else {
            values = branch.then().evaluate(rows);
            for (int row = 0; row < rows.size(); row++) {
                chosen[taken] = row;
                taken += last || !values.isNull(row) ? 1 : 0;
            }
        }
        int[] targets = branch.rows().codes(taken);
        for (int index = 0; index < taken; index++) {
            targets[index] = positions[chosen[index]];
        }
        // The next branch reuses the buffers behind these rows, so values that came straight from them are copied.
        int[] sources = chosen;
        if (branch.when() != null) {
            sources = otherRows.codes(taken);
            LongLoops.selectAll(taken, sources);
        }
        merger.add(values.gather(sources, taken, branch.values()), targets, taken);
        return taken;
    }
}
