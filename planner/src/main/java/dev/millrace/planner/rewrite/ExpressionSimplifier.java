package dev.millrace.planner.rewrite;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.DomainTranslator;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Folds constants and simplifies conditions. An expression keeps its declared type, on which its users depend. */
public final class ExpressionSimplifier {
    /** The expression rules that can be switched off, with their descriptions. */
    public static final Map<String, String> RULES = Collections.unmodifiableMap(new TreeMap<>(Map.of(
            "DomainTranslator", "Merges a filter's comparisons of one column into the fewest ranges.",
            "OrFactoring", "Pulls the conditions that all arms of an OR share out of it.",
            "UnwrapCastInComparison",
                    "Compares an integer column itself, rather than a cast of it, with a constant.")));

    private final RewriteContext context;

    public ExpressionSimplifier(RewriteContext context) {
        this.context = context;
    }

    /** An expression with the same value for every row. */
    public Scalar simplify(Scalar scalar) {
        return Scalars.rewrite(scalar, part -> part instanceof Call call ? simplifyCall(call) : part);
    }

    /** A condition that is true for the same rows; it may be FALSE where the original is NULL. */
    public Scalar simplifyFilter(Scalar condition) {
        Scalar simplified = unknownAsFalse(simplify(condition));
        return apply("DomainTranslator", simplified, filter -> DomainTranslator.simplify(filter, context.checkpoint()));
    }

    private Scalar simplifyCall(Call call) {
        Scalar simplified = switch (call.operation()) {
            case AND -> Predicates.and(call.arguments());
            case OR -> apply("OrFactoring", Predicates.or(call.arguments()), OrFactoring::apply);
            case NOT -> Predicates.not(call.argument(0));
            case CASE -> withoutDeadBranches(call);
            case COALESCE -> withoutDeadArguments(call);
            default -> fold(call);
        };
        if (simplified instanceof Call comparison && comparison.operation().isComparison()) {
            simplified = normalizeComparison(comparison);
        }
        return simplified.equals(call) ? call : simplified;
    }

    private Scalar fold(Call call) {
        if (call.operation().propagatesNull() && Predicates.isNullWhen(call, Set.of())) {
            return Literal.nullOf(call.type());
        }

        boolean foldable = !call.is(Operation.TOO_MANY_ROWS)
                && !call.is(Operation.SESSION_VALUE)
                && !call.is(Operation.USER_CODE)
                && call.arguments().stream()
                        .allMatch(argument -> argument instanceof Literal || argument instanceof BoundParameter);
        return foldable ? context.host().evaluate(call).map(Scalar.class::cast).orElse(call) : call;
    }

    private Scalar normalizeComparison(Call comparison) {
        Call oriented = Scalars.isLiteral(comparison.argument(0))
                        && !Scalars.isLiteral(comparison.argument(1))
                        && comparison.comparesDirectly()
                ? Predicates.compare(comparison.operation().mirrored(), comparison.argument(1), comparison.argument(0))
                : comparison;
        return apply(
                "UnwrapCastInComparison", oriented, compared -> UnwrapCastInComparison.apply(compared, context.host()));
    }

    private <T extends Scalar> Scalar apply(String name, T scalar, Function<T, Scalar> rule) {
        Scalar result = context.isEnabled(name) ? rule.apply(scalar) : scalar;
        if (!result.equals(scalar)) {
            context.firings().accept(name);
        }
        return result;
    }

    private static Scalar withoutDeadBranches(Call cases) {
        List<Scalar> live = new ArrayList<>();
        int index = 0;
        while (index + 1 < cases.arguments().size() && !cases.argument(index).equals(Literal.TRUE)) {
            if (!(cases.argument(index) instanceof Literal)) {
                live.addAll(cases.arguments().subList(index, index + 2));
            }
            index += 2;
        }
        live.add(cases.argument(Math.min(index + 1, cases.arguments().size() - 1)));
        return live.size() == 1 ? live.get(0) : cases.withArguments(live);
    }

    private static Scalar withoutDeadArguments(Call coalesce) {
        List<Scalar> live = new ArrayList<>();
        for (Scalar argument : coalesce.arguments()) {
            if (!Predicates.isNullWhen(argument, Set.of())) {
                live.add(argument);
                if (argument instanceof Literal) {
                    break;
                }
            }
        }
        if (live.size() <= 1) {
            return live.isEmpty() ? Literal.nullOf(coalesce.type()) : live.get(0);
        }
        return coalesce.withArguments(live);
    }

    private static Scalar unknownAsFalse(Scalar condition) {
        if (condition instanceof Call test
                && test.is(Operation.NOT_DISTINCT)
                && test.argument(0).type().kind() == TypeKind.BOOLEAN
                && test.argument(1).equals(Literal.TRUE)) {
            return unknownAsFalse(test.argument(0));
        }
        if (condition instanceof Call call && (call.is(Operation.AND) || call.is(Operation.OR))) {
            List<Scalar> terms = Lists.map(call.arguments(), ExpressionSimplifier::unknownAsFalse);
            if (!Lists.sameElements(terms, call.arguments())) {
                return call.is(Operation.AND) ? Predicates.and(terms) : Predicates.or(terms);
            }
        }
        return condition instanceof Literal literal && literal.value() == null ? Literal.FALSE : condition;
    }
}
