package dev.millrace.executor.operator;

import dev.millrace.executor.evaluate.Evaluator;
import dev.millrace.executor.evaluate.ExpressionCompiler;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BatchColumn;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.List;
import java.util.function.Function;

/** Computes expressions. Columns that only pass through are not read. */
public final class ProjectOperator implements Operator {
    private final List<Function<Batch, BatchColumn>> columns;
    private final Operator next;

    public ProjectOperator(
            List<? extends Scalar> expressions, List<Symbol> layout, ExecutionContext context, Operator next) {
        ExpressionCompiler compiler = new ExpressionCompiler(layout, context.host(), context.memory());
        this.columns = Lists.map(expressions, expression -> column(expression, layout, compiler));
        this.next = next;
    }

    @Override
    public boolean push(Batch batch) {
        BatchColumn[] computed = new BatchColumn[columns.size()];
        for (int column = 0; column < computed.length; column++) {
            computed[column] = columns.get(column).apply(batch);
        }
        return next.push(new Batch(computed, batch.size()));
    }

    private static Function<Batch, BatchColumn> column(
            Scalar expression, List<Symbol> layout, ExpressionCompiler compiler) {
        int position = layout.indexOf(expression);
        if (position >= 0) {
            return batch -> batch.column(position);
        }
        Evaluator evaluator = compiler.compile(expression);
        return batch -> new BatchColumn(evaluator.evaluate(batch));
    }
}
