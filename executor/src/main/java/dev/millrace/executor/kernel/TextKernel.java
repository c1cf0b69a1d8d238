package dev.millrace.executor.kernel;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.TypeKind;
import org.jspecify.annotations.Nullable;

/**
 * Applies a function with a VARCHAR result to each row.
 *
 * @param seesNulls whether it is called for a row with a NULL argument, which otherwise gives NULL
 */
record TextKernel(TextKernel.ToText function, boolean seesNulls, TextRow arguments, CancelToken token)
        implements Kernel {
    /** Appends one row's result. */
    interface ToText {
        void apply(TextRow row, TextBuilder result);
    }

    static KernelForm.Factory toText(ToText function) {
        return site -> of(site, function, false);
    }

    static KernelForm.Factory toTextDespiteNulls(ToText function) {
        return site -> of(site, function, true);
    }

    private static @Nullable Kernel of(CallSite site, ToText function, boolean seesNulls) {
        return site.resultKind() == TypeKind.VARCHAR
                ? new TextKernel(function, seesNulls, new TextRow(site), site.token())
                : null;
    }

    @Override
    public @Nullable Vector apply(Vector[] vectors, int count, VectorBuffer buffer) {
        boolean[] nulls = arguments.read(vectors, count, buffer);
        TextBuilder result = new TextBuilder(count, buffer);
        try {
            for (int row = 0; row < count; row++) {
                token.checkAt(row);
                if (seesNulls || nulls == null || !nulls[row]) {
                    arguments.moveTo(row);
                    function.apply(arguments, result);
                } else {
                    result.setNull();
                }
                result.endRow();
            }
        } catch (Declined leftToH2) {
            return null;
        }
        return result.build();
    }
}
