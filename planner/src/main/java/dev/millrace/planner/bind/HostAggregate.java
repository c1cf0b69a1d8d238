package dev.millrace.planner.bind;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * An aggregate that H2's own code computes, over groups or frames that the engine forms.
 *
 * @param fields all arguments and sort keys
 * @param row the same as one ROW value, which is not NULL even if they are
 * @param emptyResult its value for no rows
 */
record HostAggregate(SqlTemplate spelling, List<Scalar> fields, Scalar row, Literal emptyResult) {
    /** @param arguments those of the syntax, bound */
    static HostAggregate of(Expression.Aggregate syntax, List<Scalar> arguments, CallFactory calls) {
        SqlTemplate spelling = syntax.spelling();
        List<Scalar> fields = new ArrayList<>(spelling == null ? arguments.subList(0, 1) : arguments);
        if (spelling == null) {
            String separator = arguments.size() > 1 ? ", " + SqlText.quoteString(Grouping.separator(arguments)) : "";
            spelling = SqlTemplate.of(syntax.name() + (syntax.distinct() ? "(DISTINCT " : "("), separator + ")");
        }
        if (syntax.name().startsWith("PERCENTILE_") && fields.get(0) instanceof BoundParameter fraction) {
            fields.set(0, fraction.bound());
        }
        boolean foldedByH2 = Set.of("GCD_AGG", "LCM_AGG").contains(syntax.name()) && fields.get(0) instanceof Literal;
        if (foldedByH2 || fields.stream().anyMatch(BoundParameter.class::isInstance)) {
            throw refuse("this form of " + syntax.name());
        }
        Scalar row = calls.row(fields);
        return new HostAggregate(spelling, List.copyOf(fields), row, calls.aggregateOfNoRows(spelling, row.type()));
    }

    /** Whether the aggregate is more than a function of one argument that the engine has an accumulator for. */
    static boolean isNeededFor(Expression.Aggregate syntax, List<Scalar> arguments) {
        if (syntax.spelling() != null) {
            return true;
        }
        return switch (Grouping.function(syntax.name())) {
            case SUM, AVG -> arguments.get(0).type().kind() == TypeKind.OPAQUE;
            case MIN, MAX -> arguments.get(0).type().isAnyNumber();
            case COUNT, ANY_VALUE -> false;
            // H2 sorts distinct values, and the order shows in the result.
            default -> syntax.distinct();
        };
    }

    SqlType type() {
        return emptyResult.type();
    }
}
