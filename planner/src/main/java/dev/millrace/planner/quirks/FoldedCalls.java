package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.planner.type.TypeKind;
import java.util.List;

/** Where H2's simplification of a call changes its value. */
public final class FoldedCalls {
    private FoldedCalls() {}

    /** H2 splices the inner call's arguments into the outer one's, separator and all. */
    public static void checkNestedSeparators(List<Scalar> arguments) {
        if (arguments.stream()
                .anyMatch(argument -> argument instanceof Call call
                        && call.is(Operation.OTHER)
                        && call.template().fragments().get(0).equals("CONCAT_WS("))) {
            throw refuse("CONCAT_WS as an argument of CONCAT_WS, whose separator H2 may take for a value");
        }
    }

    /** Checks the result of a DECODE. */
    public static Scalar checkedChoice(Scalar choice) {
        if (choice.type().kind() == TypeKind.CHAR) {
            throw refuse("DECODE with results of type CHAR, whose padding depends on what H2 folds");
        }
        return choice;
    }

    /** Whether the padding counts depends on whether H2 reduces the other operand to a bare column. */
    public static void checkComparedConstant(Scalar operand, Scalar other) {
        if (operand instanceof Literal
                && operand.type().kind() == TypeKind.CHAR
                && other.type().kind() == TypeKind.VARCHAR) {
            throw refuse(ReasonCode.CHAR_PADDING, "a CHAR constant compared with a VARCHAR");
        }
    }

    /** Checks the result that constant conditions select in a CASE. */
    public static Scalar checkedBranch(Scalar result) {
        if (result instanceof BoundParameter) {
            throw refuse("a CASE that always yields a parameter");
        }
        return result;
    }

    /** H2 does not fold such a test, so the branch that it selects does not decide the type. */
    public static void checkOperandOfExtendedWhen(Scalar operand) {
        if (operand instanceof Literal) {
            throw refuse("a WHEN with a list or a predicate, after a constant");
        }
    }
}
