package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.TypeKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** SUBSTRING of a VARCHAR, from a constant positive position. */
final class SubstringKernel implements Kernel {
    private static final long LARGEST_POSITION = 1_000_000_000;

    private final int from;
    private final int to;

    private SubstringKernel(int from, int to) {
        this.from = from;
        this.to = to;
    }

    static Optional<Kernel> of(Call call) {
        long start = position(call.argument(1));
        long length = call.arguments().size() > 2 ? position(call.argument(2)) : LARGEST_POSITION;
        if (call.argument(0).type().kind() != TypeKind.VARCHAR || start < 1 || length < 0) {
            return Optional.empty();
        }
        return Optional.of(new SubstringKernel((int) start - 1, (int) (start - 1 + length)));
    }

    /** Dictionary strings are left to the caller, which computes each entry once. */
    @Override
    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
        if (!(arguments[0] instanceof ObjectVector strings)) {
            return null;
        }
        @Nullable Object[] result = buffer.objects(count);
        long bytes = 0;
        for (int row = 0; row < count; row++) {
            if (strings.get(row) instanceof String string) {
                result[row] = string.substring(Math.min(from, string.length()), Math.min(to, string.length()));
                bytes += ObjectVector.sizeOf(result[row]);
                buffer.holdValues(bytes);
            }
        }
        return new ObjectVector(result);
    }

    private static long position(Scalar argument) {
        return argument instanceof Literal literal && literal.value() instanceof Long value && value <= LARGEST_POSITION
                ? value
                : -1;
    }
}
