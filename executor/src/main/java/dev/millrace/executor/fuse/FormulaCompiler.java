package dev.millrace.executor.fuse;

import dev.millrace.executor.fuse.FusedLoop.Operand;
import dev.millrace.executor.kernel.Kernels;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BoundedValues;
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
final class FormulaCompiler {
    private static final Operand NEVER = batch -> null;

    private final List<Symbol> layout;
    private final Map<Scalar, Operand> compiled = new HashMap<>();

    FormulaCompiler(List<Symbol> layout) {
        this.layout = layout;
    }

    /** A common subexpression gives the same object for one batch, so that a loop computes it once. */
    Operand compile(Scalar scalar) {
        if (scalar instanceof Symbol symbol) {
            int column = layout.indexOf(symbol);
            return batch -> batch.column(column).bounded();
        }
        Operand source = compiled.get(scalar);
        if (source == null) {
            source = scalar instanceof Call call
                    ? arithmetic(call)
                    : constant(scalar instanceof BoundParameter parameter ? parameter.bound() : (Literal) scalar);
            compiled.put(scalar, source);
        }
        return source;
    }

    private static Operand constant(Literal literal) {
        if (!literal.type().kind().isExactNumber()
                || !(new VectorBuffer().repeat(literal.type(), literal.value(), 1) instanceof LongVector value)
                || value.packed() == null) {
            return NEVER;
        }
        BoundedValues constant = new Formula.Constant(value.codec(), value.values()[0]);
        return batch -> constant;
    }

    private Operand arithmetic(Call call) {
        if (!Kernels.isExactArithmetic(call)) {
            return NEVER;
        }
        boolean negation = call.is(Operation.NEGATE);
        Operand left = negation ? constant(new Literal(0L, SqlType.INTEGER)) : operand(call.argument(0));
        Operand right = operand(call.argument(negation ? 0 : 1));
        return left == NEVER || right == NEVER
                ? NEVER
                : new Arithmetic(
                        negation ? Operation.SUBTRACT : call.operation(),
                        call.type().kind(),
                        left,
                        right);
    }

    /** Widening an integer changes neither its value nor its scale. */
    private Operand operand(Scalar scalar) {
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

    private static @Nullable BoundedValues combine(
            Operation operation, BoundedValues left, BoundedValues right, LongCodec codec) {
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

    private static int scale(BoundedValues formula) {
        return ((LongCodec) formula.encoding()).scale();
    }

    private static @Nullable BoundedValues rescaled(BoundedValues formula, LongCodec codec) {
        int digits = codec.scale() - scale(formula);
        return digits == 0
                ? formula
                : combine(
                        Operation.MULTIPLY,
                        formula,
                        new Formula.Constant(LongCodec.INTEGER, LongCodec.powerOfTen(digits)),
                        codec);
    }

    private static final class Arithmetic implements Operand {
        private final Operation operation;
        private final TypeKind kind;
        private final Operand left;
        private final Operand right;
        private @Nullable Object lastBatch;
        private @Nullable BoundedValues last;

        Arithmetic(Operation operation, TypeKind kind, Operand left, Operand right) {
            this.operation = operation;
            this.kind = kind;
            this.left = left;
            this.right = right;
        }

        @Override
        public @Nullable BoundedValues of(Batch batch) {
            if (batch.identity() != lastBatch) {
                BoundedValues first = left.of(batch);
                BoundedValues second = first == null ? null : right.of(batch);
                BoundedValues result = first == null || second == null ? null : of(first, second);
                long largest = kind.largestInteger();
                last = result != null && result.min() >= ~largest && result.max() <= largest ? result : null;
                lastBatch = batch.identity();
            }
            return last;
        }

        private @Nullable BoundedValues of(BoundedValues first, BoundedValues second) {
            boolean product = operation == Operation.MULTIPLY;
            int scale = product ? scale(first) + scale(second) : Math.max(scale(first), scale(second));
            LongCodec codec = kind == TypeKind.NUMERIC ? LongCodec.decimal(scale) : LongCodec.INTEGER;
            if (codec == null) {
                return null;
            }
            BoundedValues alignedFirst = product ? first : rescaled(first, codec);
            BoundedValues alignedSecond = product ? second : rescaled(second, codec);
            return alignedFirst == null || alignedSecond == null
                    ? null
                    : combine(operation, alignedFirst, alignedSecond, codec);
        }
    }
}
