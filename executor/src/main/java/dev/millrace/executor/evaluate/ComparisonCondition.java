package dev.millrace.executor.evaluate;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import java.util.Comparator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares two values of each row. */
final class ComparisonCondition implements FusableCondition {
    private final Operation comparison;
    private final boolean nullSafe;
    private final Evaluator left;
    private final Evaluator right;
    private final FusedLoop.Operand leftOperand;
    private final FusedLoop.Operand rightOperand;
    private final Comparator<Object> order;
    private final VectorBuffer buffer;
    private final CancelToken token;

    /** @param distinct whether a NOT_DISTINCT is negated */
    ComparisonCondition(
            Call call,
            boolean distinct,
            ExpressionCompiler values,
            Function<Scalar, FusedLoop.Operand> operands,
            EvaluationContext context) {
        Scalar second = call.argument(1);
        this.nullSafe = call.is(Operation.NOT_DISTINCT);
        this.comparison = nullSafe ? (distinct ? Operation.NOT_EQUAL : Operation.EQUAL) : call.operation();
        this.left = values.compile(call.argument(0));
        this.right = values.compile(second);
        this.leftOperand = operands.apply(call.argument(0));
        this.rightOperand = operands.apply(second);
        this.order = context.host().order(call.argument(0).type());
        this.buffer = context.newBuffer();
        this.token = context.token();
    }

    @Override
    public boolean addTo(FusedLoop loop, Batch batch) {
        BoundedValues first = leftOperand.of(batch);
        BoundedValues second = first == null ? null : rightOperand.of(batch);
        return first != null && second != null && loop.requireComparison(first, comparison, second);
    }

    @Override
    public int select(Batch batch, int[] rows) {
        Vector first = left.evaluate(batch);
        Vector second = right.evaluate(batch);
        int count = batch.size();
        if (first instanceof LongVector firstLongs
                && second instanceof LongVector secondLongs
                && !(nullSafe && (first.mayHaveNulls() || second.mayHaveNulls()))) {
            LongCodec codec =
                    firstLongs.codec().scale() > secondLongs.codec().scale() ? firstLongs.codec() : secondLongs.codec();
            // At most one of the two changes, so they can share the buffer.
            LongVector alignedFirst = firstLongs.rescaled(codec, count, buffer);
            LongVector alignedSecond = secondLongs.rescaled(codec, count, buffer);
            if (alignedFirst != null && alignedSecond != null) {
                int kept = LongLoops.selectCompared(
                        comparison, alignedFirst.values(), alignedSecond.values(), count, rows);
                return LongLoops.dropNulls(
                        secondLongs.nulls(), rows, LongLoops.dropNulls(firstLongs.nulls(), rows, kept));
            }
        }
        int kept = 0;
        for (int row = 0; row < count; row++) {
            token.checkAt(row);
            rows[kept] = row;
            kept += holds(first.get(row), second.get(row)) ? 1 : 0;
        }
        return kept;
    }

    private boolean holds(@Nullable Object first, @Nullable Object second) {
        if (first == null || second == null) {
            return nullSafe && comparison.holdsFor(first == null && second == null ? 0 : 1);
        }
        return comparison.holdsFor(order.compare(first, second));
    }
}
