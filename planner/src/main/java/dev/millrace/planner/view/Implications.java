package dev.millrace.planner.view;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Domain;
import dev.millrace.planner.expression.DomainTranslator;
import dev.millrace.planner.expression.Equivalences;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What follows from a conjunction: its equalities, the ranges of its columns, and its other conjuncts as they stand. */
final class Implications {
    private final Equivalences equivalences;
    private final Set<Symbol> nonNull = new LinkedHashSet<>();
    private final Map<Symbol, Domain> domains;
    private final Set<Scalar> known;

    Implications(List<Scalar> conjuncts) {
        equivalences = new Equivalences(conjuncts);
        for (Scalar conjunct : conjuncts) {
            nonNull.addAll(Lists.filter(
                    Scalars.symbols(conjunct), symbol -> Predicates.rejectsNulls(conjunct, Set.of(symbol))));
        }
        List<Scalar> all = new ArrayList<>(conjuncts);
        all.addAll(equivalences.transfer(conjuncts));
        all.addAll(Lists.map(nonNull, Predicates::isNotNull));
        // H2 evaluates an IN list on CHAR by other rules than comparisons, so ranges prove nothing there.
        domains = new HashMap<>(DomainTranslator.extract(all).domains());
        domains.keySet().removeIf(symbol -> symbol.type().kind() == TypeKind.CHAR);
        known = new HashSet<>(Lists.map(all, this::canonical));
    }

    /** Whether the condition is true wherever the conjunction is. */
    boolean implies(Scalar condition) {
        if (known.contains(canonical(condition))) {
            return true;
        }
        if (!(condition instanceof Call call)) {
            return false;
        }
        if (Predicates.isSymbolEquality(call)) {
            return areEqual((Symbol) call.argument(0), (Symbol) call.argument(1));
        }
        if (call.is(Operation.AND)) {
            return call.arguments().stream().allMatch(this::implies);
        }
        return isWithinRange(call)
                || (call.is(Operation.OR) && call.arguments().stream().anyMatch(this::implies));
    }

    Set<Symbol> nonNull() {
        return nonNull;
    }

    /** One spelling for expressions that differ only in equal columns and in the order of their operands. */
    Scalar canonical(Scalar scalar) {
        return Scalars.rewrite(scalar, part -> {
            if (part instanceof Symbol symbol) {
                return representative(symbol);
            }
            return part instanceof Call call ? withOrderedOperands(call) : part;
        });
    }

    private boolean isWithinRange(Call condition) {
        return DomainTranslator.extract(List.of(condition)).domains().entrySet().stream()
                .anyMatch(allowed -> {
                    Domain own = domains.get(allowed.getKey());
                    return own != null && own.isWithin(allowed.getValue());
                });
    }

    private boolean areEqual(Symbol left, Symbol right) {
        Domain first = domains.get(left);
        Domain second = domains.get(right);
        boolean sameConstant = first != null
                && second != null
                && first.ranges().size() == 1
                && first.ranges().get(0).isPoint()
                && !first.nullAllowed()
                && second.isWithin(first);
        return sameConstant || equivalences.classOf(left).contains(right);
    }

    private Symbol representative(Symbol symbol) {
        return equivalences.classOf(symbol).stream()
                .filter(other -> other.type().equals(symbol.type())
                        && symbol.type().kind().equalMeansIdentical())
                .findFirst()
                .orElse(symbol);
    }

    private static Scalar withOrderedOperands(Call call) {
        boolean commutes = switch (call.operation()) {
            case AND, OR -> true;
            case ADD, MULTIPLY ->
                call.arguments().stream()
                        .allMatch(argument -> argument.type().kind().isNumber());
            default -> call.operation().isComparison() && call.comparesDirectly();
        };
        if (!commutes) {
            return call;
        }
        List<Scalar> ordered = new ArrayList<>(call.arguments());
        ordered.sort(Comparator.comparingInt(Scalar::hashCode));
        return ordered.equals(call.arguments())
                ? call
                : new Call(call.operation().mirrored(), ordered, call.type(), call.spelling());
    }
}
