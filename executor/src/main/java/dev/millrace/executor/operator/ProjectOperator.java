package dev.millrace.executor.operator;

import dev.millrace.executor.evaluate.EvaluationContext;
import dev.millrace.executor.evaluate.Evaluator;
import dev.millrace.executor.evaluate.ExpressionCompiler;
import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchColumn;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.List;
import java.util.function.Function;

/** Computes expressions. Columns that only pass through are not read, and arithmetic that cannot fail waits until it is. */
public final class ProjectOperator implements Operator {
    private final List<Function<Batch, BatchColumn>> columns;
    private final FusedLoop loop;
    private final Operator next;

    private ProjectOperator(
            List<? extends Scalar> expressions,
            List<Symbol> layout,
            LoopCache loops,
            EvaluationContext context,
            Operator next) {
        ExpressionCompiler compiler = new ExpressionCompiler(layout, context);
        Function<Scalar, FusedLoop.Operand> operands = FusedLoop.operands(layout);
        this.loop = loops.newLoop();
        this.columns = Lists.map(expressions, expression -> {
            int position = layout.indexOf(expression);
            return position >= 0
                    ? batch -> batch.column(position)
                    : computed(compiler.compile(expression), operands.apply(expression), context.newBuffer());
        });
        this.next = next;
    }

    public static Stage stage(List<? extends Scalar> expressions, List<Symbol> layout, LoopCache loops) {
        return (next, own) -> new ProjectOperator(expressions, layout, loops, own, next);
    }

    @Override
    public boolean push(Batch batch) {
        BatchColumn[] computed = new BatchColumn[columns.size()];
        for (int column = 0; column < computed.length; column++) {
            computed[column] = columns.get(column).apply(batch);
        }
        return next.push(new Batch(computed, batch.size()));
    }

    private Function<Batch, BatchColumn> computed(Evaluator evaluator, FusedLoop.Operand operand, VectorBuffer buffer) {
        Function<Batch, Vector> kernels = evaluator::evaluate;
        return batch -> {
            BatchColumn deferred = loop.defer(operand, batch, kernels, buffer);
            return deferred != null ? deferred : new BatchColumn(evaluator.evaluate(batch));
        };
    }
}
