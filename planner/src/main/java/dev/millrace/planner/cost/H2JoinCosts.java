package dev.millrace.planner.cost;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Equivalences;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ScanNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Costs the FROM and WHERE clauses of one SELECT as H2's nested loops. */
final class H2JoinCosts {
    /** With more tables than this, only the most promising few are tried as the outermost. */
    private static final int STARTS_TRIED = 6;

    /** An estimate below this for the passes of an inner loop is as likely to be wrong as right. */
    private static final double FEWEST_SURE_PASSES = 30;

    private final H2Costs costs;
    private final Estimator estimator;

    private final List<Input> inputs = new ArrayList<>();
    private final List<Condition> conditions = new ArrayList<>();
    private final List<ApplyNode> subqueries = new ArrayList<>();
    private final List<Scalar> requiredResults;
    private final Map<Symbol, Input> owners = new HashMap<>();

    /** One loop. An input that is not INNER keeps its place after those written before it. */
    private record Input(int position, Plan plan, JoinKind kind) {}

    /** A conjunct, and the positions of the inputs that it reads. */
    private record Condition(Scalar predicate, BitSet inputs) {}

    H2JoinCosts(H2Costs costs, Plan block, Set<Symbol> fixed) {
        this.costs = costs;
        this.estimator = costs.estimator();

        estimator.rows(block);
        List<Scalar> conjuncts = new ArrayList<>();
        gather(block, JoinKind.INNER, conjuncts);
        // A fresh symbol stands for the enclosing join's value.
        SymbolAllocator outer = new SymbolAllocator();
        fixed.stream()
                .filter(owners::containsKey)
                .forEach(column -> conjuncts.add(Predicates.equal(column, outer.copy(column))));
        List<Symbol> results = Lists.map(subqueries, ApplyNode::result);
        requiredResults = Lists.filter(conjuncts, results::contains);
        for (Scalar conjunct : Lists.concat(conjuncts, new Equivalences(conjuncts).transfer(conjuncts))) {
            if (!Scalars.readsAny(conjunct, results)) {
                conditions.add(new Condition(conjunct, positions(Scalars.symbols(conjunct))));
            }
        }
    }

    static boolean isBlock(Plan plan) {
        return plan instanceof ScanNode
                || plan instanceof JoinNode
                || plan instanceof FilterNode
                || plan instanceof ApplyNode;
    }

    H2Work work(List<Symbol> wanted) {
        List<Input> chosen = orderChosenByH2();
        H2Work loops = chosen.isEmpty() ? inUnknownOrder(wanted) : loops(chosen.get(0), chosen, wanted);
        for (ApplyNode apply : subqueries) {
            loops = withSubquery(loops, apply);
        }
        return loops;
    }

    private H2Work inUnknownOrder(List<Symbol> wanted) {
        int sign = costs.assumesBadLuck() ? -1 : 1;
        List<Input> starts = Lists.filter(inputs, input -> input.kind() == JoinKind.INNER);
        H2Work loops = starts.stream()
                .sorted(Comparator.comparingDouble(
                        input -> sign * access(input, new BitSet(), List.of()).rows()))
                .limit(STARTS_TRIED)
                .map(start -> loops(start, List.of(), wanted))
                .min(Comparator.comparingDouble(work -> sign * work.total()))
                .orElseThrow();
        // H2 chooses its outermost table without regard to a limit, so that table's order cannot be counted on.
        return starts.size() == 1
                ? loops
                : new H2Work(loops.beforeFirstRow(), loops.streaming(), loops.rows(), List.of());
    }

    /** Empty if it is not known. */
    private List<Input> orderChosenByH2() {
        Map<String, Input> byAlias = new HashMap<>();
        Deque<Input> derived = new ArrayDeque<>();
        for (Input input : inputs) {
            if (input.plan() instanceof ScanNode scan) {
                byAlias.put(scan.alias(), input);
            } else {
                derived.add(input);
            }
        }
        if (byAlias.isEmpty() || byAlias.size() + derived.size() < inputs.size()) {
            return List.of();
        }
        // A plan does not keep the aliases of derived tables, so they fill the other places in the order written.
        return Lists.map(
                costs.joinOrder(byAlias.keySet(), inputs.size()).orElse(List.of()),
                alias -> byAlias.containsKey(alias) ? requireNonNull(byAlias.get(alias)) : derived.remove());
    }

    private H2Work withSubquery(H2Work loops, ApplyNode apply) {
        H2Work subquery = costs.work(apply.subquery(), Set.of(), List.of());
        if (apply.isCorrelated()) {
            return loops.plusPerRow((apply.kind() == ApplyNode.Kind.EXISTS ? subquery.limitedTo(1) : subquery).total()
                    + H2Costs.RESULT_ROW);
        }
        double perRow = apply.kind() == ApplyNode.Kind.ANY ? subquery.rows() * H2Costs.EXPRESSION : H2Costs.RESULT_ROW;
        H2Work driven = drivenByList(loops, apply, subquery.rows()).plusPerRow(perRow);
        return new H2Work(
                driven.beforeFirstRow() + subquery.total(), driven.streaming(), driven.rows(), driven.order());
    }

    /** H2 can look up each value of {@code indexed_column IN (subquery)} instead of scanning. */
    private H2Work drivenByList(H2Work loops, ApplyNode apply, double values) {
        if (apply.kind() != ApplyNode.Kind.IN
                || !requiredResults.contains(apply.result())
                || !(((Call) apply.tests().get(0)).argument(0) instanceof Symbol column)) {
            return loops;
        }
        Input owner = owners.get(column);
        boolean indexed = owner != null
                && owner.plan() instanceof ScanNode scan
                && scan.table().indexes().stream()
                        .anyMatch(index -> index.columns().get(0) == scan.columnOf(column));
        return indexed
                ? loops.limitedTo(Math.max(
                        1, loops.rows() * 4 * values / estimator.column(column).domain()))
                : loops;
    }

    private H2Work loops(Input start, List<Input> chosen, List<Symbol> wanted) {
        BitSet joined = new BitSet();
        H2Work outer = access(start, joined, wanted);
        double streaming = outer.streaming();
        double once = outer.beforeFirstRow();
        double rows = outer.rows();
        joined.set(start.position());
        while (joined.cardinality() < inputs.size()) {
            Input next = chosen.isEmpty() ? next(joined) : chosen.get(joined.cardinality());
            H2Work inner = access(next, joined, List.of());
            rows = costs.assumesBadLuck() ? Math.max(rows, FEWEST_SURE_PASSES) : rows;
            if (next.plan() instanceof ScanNode || !pushedColumns(next, joined).isEmpty()) {
                streaming += rows * (next.kind().outputsRight() ? inner : inner.limitedTo(1)).total();
            } else {
                // H2 keeps the result of a derived table for as long as the values pushed into it stay the same.
                once += inner.beforeFirstRow();
                streaming += rows * inner.streaming();
            }
            rows *= next.kind() == JoinKind.INNER
                    ? inner.rows()
                    : next.kind() == JoinKind.LEFT ? Math.max(1, inner.rows()) : 1;
            joined.set(next.position());
        }
        return new H2Work(once, streaming, Math.max(rows, 0.01), outer.order());
    }

    private Input next(BitSet joined) {
        Input best = null;
        double least = Double.POSITIVE_INFINITY;
        for (Input input : inputs) {
            boolean ready = input.kind() == JoinKind.INNER || joined.nextClearBit(0) == input.position();
            if (ready && !joined.get(input.position())) {
                H2Work work = access(input, joined, List.of());
                double score = work.total() * (1 + work.rows());
                if (best == null || score < least) {
                    best = input;
                    least = score;
                }
            }
        }
        return requireNonNull(best);
    }

    /** One pass of an input's loop, inside the loops of those already joined. */
    private H2Work access(Input input, BitSet joined, List<Symbol> wanted) {
        List<Scalar> conjuncts = testable(input, joined);
        if (input.plan() instanceof ScanNode scan) {
            return new H2TableAccess(scan, conjuncts, estimator).work(wanted);
        }
        Set<Symbol> pushed = pushedColumns(input, joined);
        H2Work derived = costs.work(input.plan(), pushed, List.of());
        double share = estimator.selectivity(
                Predicates.and(Lists.filter(conjuncts, conjunct -> !Scalars.readsAny(conjunct, pushed))));
        return new H2Work(
                derived.plusPerRow(H2Costs.RESULT_ROW).total(),
                derived.rows() * H2Costs.EXPRESSION,
                derived.rows() * share,
                List.of());
    }

    /** The columns of a derived table that are compared for equality with something known. */
    private Set<Symbol> pushedColumns(Input input, BitSet joined) {
        Set<Symbol> pushed = new HashSet<>();
        for (Scalar conjunct : testable(input, joined)) {
            if (conjunct instanceof Call call && call.is(Operation.EQUAL)) {
                for (Scalar argument : call.arguments()) {
                    if (argument instanceof Symbol column
                            && input.plan().outputs().contains(column)) {
                        pushed.add(column);
                    }
                }
            }
        }
        return pushed;
    }

    private List<Scalar> testable(Input input, BitSet joined) {
        List<Scalar> conjuncts = new ArrayList<>();
        for (Condition condition : conditions) {
            if (condition.inputs().get(input.position())
                    && condition.inputs().stream().allMatch(other -> other == input.position() || joined.get(other))) {
                conjuncts.add(condition.predicate());
            }
        }
        return conjuncts;
    }

    private void gather(Plan plan, JoinKind kind, List<Scalar> conjuncts) {
        if (plan instanceof FilterNode filter) {
            gather(filter.input(), kind, conjuncts);
            conjuncts.addAll(
                    Lists.filter(filter.conjuncts(), conjunct -> kind != JoinKind.INNER || !testsForPadding(conjunct)));
        } else if (plan instanceof ApplyNode apply) {
            gather(apply.input(), kind, conjuncts);
            subqueries.add(apply);
        } else if (plan instanceof JoinNode join) {
            conjuncts.addAll(join.conjuncts());
            gather(join.left(), kind, conjuncts);
            gather(join.right(), join.kind() == JoinKind.INNER ? kind : join.kind(), conjuncts);
        } else {
            Input input = new Input(inputs.size(), plan, kind);
            inputs.add(input);
            plan.outputs().forEach(output -> owners.put(output, input));
        }
    }

    /** Such a test comes after the outer join, and so narrows no table's reading. */
    private boolean testsForPadding(Scalar conjunct) {
        if (!(conjunct instanceof Call call) || !call.is(Operation.IS_NULL)) {
            return false;
        }
        Input owner = call.argument(0) instanceof Symbol column ? owners.get(column) : null;
        return owner != null && owner.kind() == JoinKind.LEFT;
    }

    private BitSet positions(Set<Symbol> symbols) {
        BitSet positions = new BitSet();
        symbols.stream().map(owners::get).filter(Objects::nonNull).forEach(input -> positions.set(input.position()));
        return positions;
    }
}
