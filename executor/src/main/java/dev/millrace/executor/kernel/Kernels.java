package dev.millrace.executor.kernel;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.type.TypeKind;
import java.util.List;

/** Picks the kernel for a call. */
public final class Kernels {
    /** Never applies. */
    public static final Kernel NONE = (arguments, count, buffer) -> null;

    private Kernels() {}

    /** {@link #NONE} if there is none. */
    public static Kernel of(Call call) {
        return switch (call.operation()) {
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, NEGATE -> arithmetic(call);
            case CONVERT, CAST -> new ConversionKernel(call.argument(0).type(), call.type(), call.is(Operation.CAST));
            case YEAR, MONTH, DAY -> new DateFieldKernel(call.operation());
            case SUBSTRING -> SubstringKernel.of(call).orElse(NONE);
            default -> NONE;
        };
    }

    /** Whether it adds, subtracts, multiplies or negates integers or decimals, as longs can. */
    public static boolean isExactArithmetic(Call call) {
        return switch (call.operation()) {
            case ADD, SUBTRACT, MULTIPLY, NEGATE -> arithmetic(call) instanceof ExactArithmetic;
            default -> false;
        };
    }

    private static Kernel arithmetic(Call call) {
        TypeKind result = call.type().kind();
        List<TypeKind> operands =
                Lists.map(call.arguments(), argument -> argument.type().kind());
        if (result == TypeKind.DOUBLE && !call.is(Operation.MODULO)) {
            // A REAL widens by its printed digits in some H2 versions, so it is left to H2.
            return operands.stream().allMatch(kind -> kind == TypeKind.DOUBLE || kind.isInteger())
                    ? new DoubleArithmetic(call.operation())
                    : NONE;
        }
        boolean dividing = call.is(Operation.DIVIDE) || call.is(Operation.MODULO);
        if (result.isInteger()) {
            // H2 narrows a parameter to the other operand's type first, which can round or fail.
            boolean hasParameter = call.arguments().stream().anyMatch(BoundParameter.class::isInstance);
            if (!operands.stream()
                    .allMatch(kind -> kind.isInteger() && (!hasParameter || kind.compareTo(result) <= 0))) {
                return NONE;
            }
            return dividing
                    ? new IntegerDivision(call.is(Operation.MODULO), result)
                    : new ExactArithmetic(call.operation(), result);
        }
        boolean exact =
                result == TypeKind.NUMERIC && !dividing && operands.stream().allMatch(TypeKind::isExactNumber);
        return exact ? new ExactArithmetic(call.operation(), result) : NONE;
    }
}
