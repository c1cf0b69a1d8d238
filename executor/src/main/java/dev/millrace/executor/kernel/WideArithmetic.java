package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.executor.vector.WideCodec;
import dev.millrace.executor.vector.WideVector;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.TypeKind;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Adds, subtracts and multiplies decimals in 128 bits. The operands' magnitudes rule out an overflow, so no row is checked. */
record WideArithmetic(Operation operation) implements Kernel {
    private static final double SAFE_MAGNITUDE = 0x1p126;

    static @Nullable Kernel of(CallSite site) {
        return site.resultKind() == TypeKind.NUMERIC
                ? new WideArithmetic(site.call().operation())
                : null;
    }

    /** @param highs null if the lower halves are the whole values */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Decimals(
            long @Nullable [] highs, long[] lows, boolean @Nullable [] nulls, int scale, double magnitude) {
        static @Nullable Decimals of(Vector vector, int count) {
            if (vector instanceof LongVector longs && longs.scales() == null) {
                return new Decimals(
                        null, longs.values(), longs.nulls(), longs.codec().scale(), longs.magnitude());
            }
            if (!(vector instanceof WideVector wide)) {
                return null;
            }
            long allBits = 0;
            for (int row = 0; row < count; row++) {
                allBits |= wide.isNull(row) ? 0 : wide.highs()[row] ^ (wide.highs()[row] >> (Long.SIZE - 1));
            }
            return new Decimals(
                    wide.highs(), wide.lows(), wide.nulls(), wide.codec().scale(), (allBits + 1.0) * 0x1p64);
        }

        long high(int row) {
            return highs == null ? lows[row] >> (Long.SIZE - 1) : highs[row];
        }
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        Decimals left = Decimals.of(arguments[0], count);
        Decimals right = Decimals.of(arguments[1], count);
        if (left == null || right == null) {
            return null;
        }
        boolean multiplying = operation == Operation.MULTIPLY;
        int scale = multiplying ? left.scale + right.scale : Math.max(left.scale, right.scale);
        double magnitude = multiplying
                ? left.magnitude * right.magnitude
                : left.magnitude * Math.pow(10, scale - left.scale)
                        + right.magnitude * Math.pow(10, scale - right.scale);
        WideCodec codec = WideCodec.decimal(scale);
        if (codec == null || magnitude >= SAFE_MAGNITUDE) {
            return null;
        }
        long[] highs = buffer.longs(count);
        long[] lows = buffer.lows(count);
        if (multiplying) {
            for (int row = 0; row < count; row++) {
                highs[row] = productHigh(left.high(row), left.lows[row], right.high(row), right.lows[row]);
                lows[row] = left.lows[row] * right.lows[row];
            }
        } else {
            Arrays.fill(highs, 0, count, 0);
            Arrays.fill(lows, 0, count, 0);
            BigInteger rightFactor = BigInteger.TEN.pow(scale - right.scale);
            addMultiple(left, BigInteger.TEN.pow(scale - left.scale), highs, lows, count);
            addMultiple(right, operation == Operation.ADD ? rightFactor : rightFactor.negate(), highs, lows, count);
        }
        return new WideVector(codec, highs, lows, buffer.eitherNull(left.nulls, right.nulls, count));
    }

    private static void addMultiple(Decimals values, BigInteger factor, long[] highs, long[] lows, int count) {
        long factorHigh = factor.shiftRight(Long.SIZE).longValue();
        long factorLow = factor.longValue();
        for (int row = 0; row < count; row++) {
            long low = values.lows[row] * factorLow;
            highs[row] += productHigh(values.high(row), values.lows[row], factorHigh, factorLow)
                    + WideCodec.carry(lows[row], low);
            lows[row] += low;
        }
    }

    /** Lower halves are unsigned, but {@code multiplyHigh} takes them as signed, which the upper ones make up for. */
    private static long productHigh(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        return Math.multiplyHigh(leftLow, rightLow)
                + (leftHigh + (leftLow >>> (Long.SIZE - 1))) * rightLow
                + (rightHigh + (rightLow >>> (Long.SIZE - 1))) * leftLow;
    }
}
