package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.Kernels;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.Formula;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns exact arithmetic into a {@link Formula} for each batch whose bounds rule out an overflow and that has no NULL. */
public final class FormulaCompiler {

    private final List<Symbol> layout;
    private final Map<Scalar, Source> compiled = new HashMap<>();

    /** The formulas of one expression. */
    public interface Source {
        Source NEVER = batch -> null;

        @Nullable
        Formula of(Batch batch);
    }

    public FormulaCompiler(List<Symbol> layout) {
        this.layout = layout;
    }

    /** A common subexpression gives the same object for one batch, so that a loop computes it once. */
    public Source compile(Scalar scalar) {
        if (scalar instanceof Symbol symbol) {
            int column = layout.indexOf(symbol);
            return batch -> batch.column(column).formula();
        }
        Source source = compiled.get(scalar);
        if (source == null) {
            source = scalar instanceof Call call
                    ? arithmetic(call)
                    : constant(scalar instanceof BoundParameter parameter ? parameter.bound() : (Literal) scalar);
            compiled.put(scalar, source);
        }
        return source;
    }

    private static Source constant(Literal literal) {
        if (!literal.type().kind().isExactNumber()
                || !(new VectorBuffer().repeat(literal.type(), literal.value(), 1) instanceof LongVector value)
                || value.packed() == null) {
            return Source.NEVER;
        }
        Formula constant = new Formula.Constant(value.codec(), value.values()[0]);
        return batch -> constant;
    }

    private Source arithmetic(Call call) {
        if (!Kernels.isExactArithmetic(call)) {
            return Source.NEVER;
        }
        boolean negation = call.is(Operation.NEGATE);
        Source left = negation ? constant(new Literal(0L, SqlType.INTEGER)) : operand(call.argument(0));
        Source right = operand(call.argument(negation ? 0 : 1));
        return left == Source.NEVER || right == Source.NEVER
                ? Source.NEVER
                : new Arithmetic(
                        negation ? Operation.SUBTRACT : call.operation(),
                        call.type().kind(),
                        left,
                        right);
    }

    /** Widening an integer changes neither its value nor its scale. */
    private Source operand(Scalar scalar) {
        return scalar instanceof Call call
                        && call.is(Operation.CONVERT)
                        && call.argument(0).type().kind().isInteger()
                        && call.type().kind().isExactNumber()
                        && call.type().scale() == 0
                        && call.type().precision() >= call.argument(0).type().precision()
                        && call.type().kind().compareTo(call.argument(0).type().kind()) >= 0
                ? operand(call.argument(0))
                : compile(scalar);
    }

    private static @Nullable Formula combine(Operation operation, Formula left, Formula right, LongCodec codec) {
        boolean product = operation == Operation.MULTIPLY;
        if ((product ? left.magnitude() * right.magnitude() : left.magnitude() + right.magnitude())
                >= LongCodec.SAFE_MAGNITUDE) {
            return null;
        }
        long lowLow = apply(operation, left.min(), right.min());
        long lowHigh = apply(operation, left.min(), right.max());
        long highLow = apply(operation, left.max(), right.min());
        long highHigh = apply(operation, left.max(), right.max());
        if (left instanceof Formula.Constant && right instanceof Formula.Constant) {
            return new Formula.Constant(codec, lowLow);
        }
        return new Formula.Arithmetic(
                operation,
                left,
                right,
                codec,
                Math.min(Math.min(lowLow, lowHigh), Math.min(highLow, highHigh)),
                Math.max(Math.max(lowLow, lowHigh), Math.max(highLow, highHigh)));
    }

    private static long apply(Operation operation, long left, long right) {
        return operation == Operation.MULTIPLY
                ? left * right
                : operation == Operation.ADD ? left + right : left - right;
    }

    private static int scale(Formula formula) {
        return ((LongCodec) formula.encoding()).scale();
    }

    private static @Nullable Formula rescaled(Formula formula, LongCodec codec) {
        int digits = codec.scale() - scale(formula);
        return digits == 0
                ? formula
                : combine(
                        Operation.MULTIPLY,
                        formula,
                        new Formula.Constant(LongCodec.INTEGER, LongCodec.powerOfTen(digits)),
                        codec);
    }

    private static final class Arithmetic implements Source {
        private final Operation operation;
        private final TypeKind kind;
        private final Source left;
        private final Source right;
        private @Nullable Object lastBatch;
        private @Nullable Formula last;

        Arithmetic(Operation operation, TypeKind kind, Source left, Source right) {
            this.operation = operation;
            this.kind = kind;
            this.left = left;
            this.right = right;
        }

        @Override
        public @Nullable Formula of(Batch batch) {
            if (batch.identity() != lastBatch) {
                Formula first = left.of(batch);
                Formula second = first == null ? null : right.of(batch);
                Formula result = first == null || second == null ? null : of(first, second);
                long largest = kind.largestInteger();
                last = result != null && result.min() >= ~largest && result.max() <= largest ? result : null;
                lastBatch = batch.identity();
            }
            return last;
        }

        private @Nullable Formula of(Formula first, Formula second) {
            boolean product = operation == Operation.MULTIPLY;
            int scale = product ? scale(first) + scale(second) : Math.max(scale(first), scale(second));
            LongCodec codec = kind == TypeKind.NUMERIC ? LongCodec.decimal(scale) : LongCodec.INTEGER;
            if (codec == null) {
                return null;
            }
            Formula alignedFirst = product ? first : rescaled(first, codec);
            Formula alignedSecond = product ? second : rescaled(second, codec);
            return alignedFirst == null || alignedSecond == null
                    ? null
                    : combine(operation, alignedFirst, alignedSecond, codec);
        }
    }
}
