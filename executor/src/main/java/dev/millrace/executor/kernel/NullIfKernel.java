package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/** NULLIF of two values that compare without a conversion. */
final class NullIfKernel implements Kernel {
    private NullIfKernel() {}

    static @Nullable Kernel of(CallSite site) {
        if (site.resultKind() != site.kind(0)) {
            return null;
        }
        if (site.allArguments(kind -> kind == TypeKind.VARCHAR)) {
            return TextKernel.toTextDespiteNulls(TextFunctions::nullIf).create(site);
        }
        boolean direct = site.allArguments(TypeKind::isExactNumber)
                || site.kind(0) == site.kind(1)
                || (site.kind(0).isBinaryFloat() && Long.valueOf(0).equals(site.constant(1)));
        return direct ? new NullIfKernel() : null;
    }

    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(arguments[0] instanceof LongVector left)
                || !(arguments[1] instanceof LongVector unaligned)
                || unaligned.codec().scale() > left.codec().scale()) {
            return null;
        }
        LongVector right = unaligned.rescaled(left.codec(), count, buffer);
        if (right == null) {
            return null;
        }
        boolean[] nulls = buffer.nulls(count);
        boolean anyNull = false;
        for (int row = 0; row < count; row++) {
            nulls[row] = left.isNull(row) || (left.values()[row] == right.values()[row] && !right.isNull(row));
            anyNull |= nulls[row];
        }
        return new LongVector(
                left.codec(), left.values(), anyNull ? nulls : null, left.scales(), left.min(), left.max());
    }
}
