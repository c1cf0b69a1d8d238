package dev.millrace.planner.property;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Derives for each subquery its guard: a condition on its input row without which nothing depends on its result. In
 * {@code COALESCE(a, (subquery))} it is {@code a IS NULL}.
 *
 * <p>A guard is built with AND and OR alone from tests that must be true, so replacing any test by TRUE only lets more
 * rows through. That is done to those which the input cannot answer. A guard thus reads only earlier subqueries, and
 * of two under one OR, just one waits for the other.
 */
public final class Guards {
    /** A larger guard is given up, since stacked projections could make it grow exponentially. */
    private static final int MAX_SIZE = 400;

    private final boolean passesSelectLists;
    /** The results of subqueries, and what is computed from them. */
    private final Set<Symbol> tracked = new HashSet<>();
    /** The columns that are read of the query and of its CTEs. */
    private final Map<Symbol, Scalar> results = new HashMap<>();

    private final Map<Symbol, Scalar> guards = new HashMap<>();

    private Guards(Plan root, List<Symbol> columns, boolean passesSelectLists) {
        this.passesSelectLists = passesSelectLists;
        track(root);
        if (!tracked.isEmpty()) {
            columns.forEach(column -> demand(column, Literal.TRUE, results));
            for (CteScanNode scan : Plans.find(root, CteScanNode.class)) {
                scan.columns().forEach(column -> demand(column, Literal.TRUE, results));
            }
            visit(root, results);
        }
    }

    /** The rows for which the query's answer needs each subquery. */
    public static Guards needed(Plan root, List<Symbol> columns) {
        return new Guards(root, columns, true);
    }

    /** The rows for which H2 evaluates each subquery. It computes all of a select list, whatever is made of that later. */
    public static Guards inH2(Plan root) {
        return new Guards(root, root.outputs(), false);
    }

    /** TRUE if there is none. */
    public Scalar of(ApplyNode apply) {
        return guards.getOrDefault(apply.result(), Literal.TRUE);
    }

    private void track(Plan plan) {
        plan.inputs().forEach(this::track);
        if (plan instanceof ApplyNode apply) {
            tracked.add(apply.result());
        } else if (plan instanceof ProjectNode project && !tracked.isEmpty()) {
            project.assignments().forEach((output, value) -> {
                if (Scalars.readsAny(value, tracked)) {
                    tracked.add(output);
                }
            });
        }
    }

    /** @param above for each tracked output that is read further up, the condition under which it is */
    private void visit(Plan plan, Map<Symbol, Scalar> above) {
        if (plan instanceof ProjectNode project) {
            visit(project.input(), belowProjection(project, above));
        } else if (plan instanceof ApplyNode apply) {
            visitApply(apply, above);
        } else {
            Map<Symbol, Scalar> demands = new HashMap<>(above);
            if (plan instanceof FilterNode || plan instanceof JoinNode) {
                Predicates.conjuncts(plan.expressions().get(0))
                        .forEach(conjunct -> demandTruth(conjunct, Literal.TRUE, demands));
            } else {
                plan.expressions().forEach(value -> demand(value, Literal.TRUE, demands));
            }
            plan.inputs().forEach(input -> visit(input, demands));
        }
    }

    private Map<Symbol, Scalar> belowProjection(ProjectNode project, Map<Symbol, Scalar> above) {
        boolean passes = passesSelectLists
                || project.outputs().containsAll(project.input().outputs());
        Map<Symbol, Scalar> definitions = project.assignments();
        Map<Symbol, Scalar> demands = new HashMap<>();
        definitions.forEach((output, value) -> {
            Scalar condition = passes ? above.getOrDefault(output, Literal.FALSE) : Literal.TRUE;
            demand(value, Scalars.substitute(condition, definitions), demands);
        });
        return demands;
    }

    private void visitApply(ApplyNode apply, Map<Symbol, Scalar> above) {
        Scalar guard = weakened(
                above.getOrDefault(apply.result(), Literal.TRUE),
                Set.copyOf(apply.input().outputs()));
        guards.put(apply.result(), guard);
        Map<Symbol, Scalar> inSubquery = new HashMap<>();
        apply.tests().forEach(test -> demand(test, Literal.TRUE, inSubquery));
        visit(apply.subquery(), inSubquery);
        Map<Symbol, Scalar> demands = new HashMap<>(above);
        Lists.<Scalar>concat(apply.tests(), Plans.freeSymbols(apply.subquery()))
                .forEach(value -> demand(value, guard, demands));
        visit(apply.input(), demands);
    }

    /** Notes what the value reads, given the condition under which it is itself evaluated. */
    private void demand(Scalar value, Scalar reached, Map<Symbol, Scalar> demands) {
        if (reached.equals(Literal.FALSE) || !Scalars.readsAny(value, tracked)) {
            return;
        }
        if (!(value instanceof Call call)) {
            Scalar condition = Predicates.or(List.of(demands.getOrDefault(value, Literal.FALSE), reached));
            demands.put((Symbol) value, Scalars.size(condition) > MAX_SIZE ? Literal.TRUE : condition);
            return;
        }
        switch (call.operation()) {
            case CASE -> demandBranches(call.arguments(), reached, demands);
            case COALESCE -> {
                Scalar open = reached;
                for (Scalar argument : call.arguments()) {
                    demand(argument, open, demands);
                    open = Predicates.and(open, Predicates.isNull(argument));
                }
            }
            case AND, OR -> {
                for (Scalar term : call.arguments()) {
                    Scalar others = otherTerms(call, term);
                    Scalar undecided = notTrue(call.is(Operation.OR) ? others : Predicates.not(others));
                    demand(term, Predicates.and(reached, undecided), demands);
                }
            }
            default -> call.arguments().forEach(argument -> demand(argument, reached, demands));
        }
    }

    /** The same for a condition of which it only matters whether it is true. There a NULL decides an AND too. */
    private void demandTruth(Scalar condition, Scalar reached, Map<Symbol, Scalar> demands) {
        if (!(condition instanceof Call call && (call.is(Operation.AND) || call.is(Operation.OR)))) {
            demand(condition, reached, demands);
            return;
        }
        for (Scalar term : Lists.filter(call.arguments(), argument -> Scalars.readsAny(argument, tracked))) {
            Scalar others = otherTerms(call, term);
            demandTruth(term, Predicates.and(reached, call.is(Operation.OR) ? notTrue(others) : others), demands);
        }
    }

    private void demandBranches(List<Scalar> arguments, Scalar reached, Map<Symbol, Scalar> demands) {
        Scalar open = reached;
        for (int index = 0; index + 1 < arguments.size(); index += 2) {
            Scalar test = arguments.get(index);
            demandTruth(test, open, demands);
            demand(arguments.get(index + 1), Predicates.and(open, test), demands);
            open = Predicates.and(open, notTrue(test));
        }
        demand(arguments.get(arguments.size() - 1), open, demands);
    }

    private static Scalar otherTerms(Call connective, Scalar term) {
        List<Scalar> others = Lists.filter(connective.arguments(), argument -> !argument.equals(term));
        return connective.is(Operation.AND) ? Predicates.and(others) : Predicates.or(others);
    }

    private static Scalar notTrue(Scalar condition) {
        if (condition instanceof Call call && (call.is(Operation.AND) || call.is(Operation.OR))) {
            List<Scalar> terms = Lists.map(call.arguments(), Guards::notTrue);
            return call.is(Operation.AND) ? Predicates.or(terms) : Predicates.and(terms);
        }
        if (condition instanceof Literal literal) {
            return Literal.of(!Boolean.TRUE.equals(literal.value()));
        }
        boolean twoValued = Nullability.isNonNull(condition, Set.of());
        return Predicates.not(twoValued ? condition : Predicates.notDistinct(condition, Literal.TRUE));
    }

    private static Scalar weakened(Scalar condition, Set<Symbol> available) {
        if (condition instanceof Call call && (call.is(Operation.AND) || call.is(Operation.OR))) {
            List<Scalar> terms = Lists.map(call.arguments(), term -> weakened(term, available));
            return call.is(Operation.AND) ? Predicates.and(terms) : Predicates.or(terms);
        }
        return Scalars.readsOnly(condition, available) ? condition : Literal.TRUE;
    }
}
