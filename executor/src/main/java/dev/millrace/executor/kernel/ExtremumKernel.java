package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** GREATEST and LEAST. Of equal values the first is taken, with its own scale. */
final class ExtremumKernel implements Kernel {
    private final boolean greatest;
    private final boolean skipsNulls;
    private final LongCodec resultCodec;

    private ExtremumKernel(boolean greatest, boolean skipsNulls, LongCodec resultCodec) {
        this.greatest = greatest;
        this.skipsNulls = skipsNulls;
        this.resultCodec = resultCodec;
    }

    static @Nullable Kernel greatest(CallSite site) {
        return of(site, true);
    }

    static @Nullable Kernel least(CallSite site) {
        return of(site, false);
    }

    private static @Nullable Kernel of(CallSite site, boolean greatest) {
        TypeKind result = site.resultKind();
        LongCodec codec = LongCodec.of(site.call().type());
        boolean unconverted =
                ExactArithmetic.hasExactOperands(site.call()) || site.allArguments(kind -> kind == result);
        if ((codec == null && result != TypeKind.VARCHAR) || !unconverted) {
            return null;
        }
        List<Scalar> oneAndNulls = new ArrayList<>(Collections.nCopies(site.arity(), Literal.nullOf(SqlType.BIGINT)));
        oneAndNulls.set(0, Literal.bigint(1));
        boolean skipsNulls = site.trial(oneAndNulls, SqlType.BIGINT) != null;
        if (codec != null) {
            return new ExtremumKernel(greatest, skipsNulls, codec);
        }
        TextKernel.ToText ofText = (row, text) -> TextFunctions.extremum(row, text, greatest);
        return new TextKernel(ofText, skipsNulls, new TextRow(site), site.token());
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        long[] result = buffer.longs(count);
        boolean[] nulls = buffer.nulls(count);
        byte[] scales = buffer.scales(count);
        Arrays.fill(nulls, 0, count, true);
        boolean anyNull = false;
        boolean mixedScales = false;
        for (int index = 0; index < arguments.length; index++) {
            if (!(arguments[index] instanceof LongVector values)
                    || values.codec().scale() > resultCodec.scale()) {
                return null;
            }
            long factor =
                    LongCodec.powerOfTen(resultCodec.scale() - values.codec().scale());
            if (factor > 1 && values.magnitude() * factor >= LongCodec.SAFE_MAGNITUDE) {
                return null;
            }
            anyNull |= values.mayHaveNulls();
            mixedScales |= factor > 1 || values.scales() != null;
            for (int row = 0; row < count; row++) {
                long value = values.values()[row] * factor;
                if (values.isNull(row)) {
                    nulls[row] |= !skipsNulls;
                } else if (nulls[row]
                        ? index == 0 || skipsNulls
                        : greatest ? value > result[row] : value < result[row]) {
                    result[row] = value;
                    scales[row] = (byte) values.scale(row);
                    nulls[row] = false;
                }
            }
        }
        long[] bounds = LongLoops.bounds(result, nulls, count);
        return new LongVector(
                resultCodec, result, anyNull ? nulls : null, mixedScales ? scales : null, bounds[0], bounds[1]);
    }
}
