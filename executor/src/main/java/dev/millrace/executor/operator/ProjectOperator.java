package dev.millrace.executor.operator;

import dev.millrace.executor.evaluate.EvaluationContext;
import dev.millrace.executor.evaluate.Evaluator;
import dev.millrace.executor.evaluate.ExpressionCompiler;
import dev.millrace.executor.evaluate.FormulaCompiler;
import dev.millrace.executor.fuse.LoopBuilder;
import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchColumn;
import dev.millrace.executor.vector.Formula;
import dev.millrace.executor.vector.LongVector;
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
    private final LoopBuilder loop;
    private final Operator next;

    private ProjectOperator(
            List<? extends Scalar> expressions,
            List<Symbol> layout,
            LoopCache loops,
            EvaluationContext context,
            Operator next) {
        ExpressionCompiler compiler = new ExpressionCompiler(layout, context);
        FormulaCompiler formulas = new FormulaCompiler(layout);
        this.loop = new LoopBuilder(loops);
        this.columns = Lists.map(expressions, expression -> {
            int position = layout.indexOf(expression);
            return position >= 0
                    ? batch -> batch.column(position)
                    : computed(compiler.compile(expression), formulas.compile(expression), context.newBuffer());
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

    private Function<Batch, BatchColumn> computed(
            Evaluator kernels, FormulaCompiler.Source formulas, VectorBuffer buffer) {
        return batch -> loop.start(batch.size()) && formulas.of(batch) instanceof Formula.Arithmetic formula
                ? new BatchColumn(formula, () -> evaluate(formula, batch, kernels, buffer))
                : new BatchColumn(kernels.evaluate(batch));
    }

    private Vector evaluate(Formula.Arithmetic formula, Batch batch, Evaluator kernels, VectorBuffer buffer) {
        long[] values = buffer.longs(batch.size());
        loop.start(batch.size());
        loop.write(values, loop.value(formula));
        return loop.run(batch.size()) == LoopBuilder.NONE
                ? kernels.evaluate(batch)
                : new LongVector(formula.encoding(), values, null, null, formula.min(), formula.max());
    }
}
