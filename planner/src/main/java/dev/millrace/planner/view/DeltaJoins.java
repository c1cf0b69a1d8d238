package dev.millrace.planner.view;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.DynamicFilter;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinCondition;
import dev.millrace.planner.plan.JoinKey;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinMethod;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.Refresh;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.property.Keys;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Plans what changes to its tables do to an aggregated join. With {@code dA} for the rows that A has gained, counted as
 * 1, and those that it has lost, counted as -1:
 *
 * <pre>new A x new B - old A x old B  =  dA x old B + new A x dB</pre>
 *
 * <p>So each table's changes are joined to the new rows of the tables before it and the old rows of those after it, which
 * is right however many have changed at once, and for a table that is joined to itself. The old rows are read as the new
 * ones together with the opposite of the changes. A joined row counts as the product of its parts' signs.
 */
final class DeltaJoins {
    private final List<ScanNode> scans;
    private final List<Scalar> conjuncts;
    private final SymbolAllocator symbols;
    private final List<ValuesNode> changes;

    DeltaJoins(List<ScanNode> scans, List<Scalar> conjuncts, SymbolAllocator symbols) {
        this.scans = scans;
        this.conjuncts = conjuncts;
        this.symbols = symbols;
        this.changes = Lists.map(scans, scan -> ValuesNode.empty(Lists.append(scan.outputs(), newSign())));
    }

    /**
     * One input for each scan.
     *
     * @param values the keys and the arguments of the calls, over the outputs of the scans
     * @throws UnsupportedQueryException if some table can only be joined by comparing all pairs
     */
    List<Refresh.Input> inputs(Map<Symbol, Scalar> values, List<Symbol> keys, List<AggregateCall> calls) {
        List<Refresh.Input> inputs = new ArrayList<>();
        for (int changed = 0; changed < scans.size(); changed++) {
            inputs.add(new Refresh.Input(
                    scans.get(changed),
                    changes.get(changed),
                    new Term(changed, true).aggregated(values, keys, calls),
                    new Term(changed, false).aggregated(values, keys, calls)));
        }
        return List.copyOf(inputs);
    }

    private Symbol newSign() {
        return symbols.create("SIGN", SqlType.BIGINT);
    }

    private Symbol signOf(int input) {
        return changes.get(input).outputs().get(scans.get(input).outputs().size());
    }

    /** One table's changes, joined to all other tables. They are few, so they are always the build side. */
    private final class Term {
        private final List<Scalar> pending = new ArrayList<>(conjuncts);
        private Plan rows;
        private Scalar sign;

        Term(int changed, boolean laterOnesChanged) {
            rows = filtered(changes.get(changed));
            sign = signOf(changed);
            List<ScanNode> others = new ArrayList<>(scans);
            others.remove(changed);
            while (!others.isEmpty()) {
                // A join along a unique key adds no rows, so those go first.
                ScanNode next = others.stream()
                        .filter(scan -> !condition(scan).keys().isEmpty())
                        .max(Comparator.comparing(scan ->
                                Keys.matchesAtMostOne(scan, condition(scan).rightKeys())))
                        .orElseThrow(() -> new UnsupportedQueryException("it has a join without an equality"));
                others.remove(next);
                join(next, laterOnesChanged && scans.indexOf(next) > changed);
            }
        }

        AggregateNode aggregated(Map<Symbol, Scalar> values, List<Symbol> keys, List<AggregateCall> calls) {
            Symbol column = newSign();
            Map<Symbol, Scalar> signed = new LinkedHashMap<>(values);
            signed.put(column, sign);
            return new AggregateNode(ProjectNode.of(rows, signed), Lists.append(keys, column), calls);
        }

        private JoinCondition condition(ScanNode scan) {
            Set<Symbol> available = Set.copyOf(Lists.concat(rows.outputs(), scan.outputs()));
            return JoinCondition.of(
                    Lists.filter(pending, conjunct -> Scalars.readsOnly(conjunct, available)), scan.outputs());
        }

        private void join(ScanNode scan, boolean asItWas) {
            JoinMethod method = JoinMethod.BUILD_LEFT;
            List<DynamicFilter> filters = new ArrayList<>();
            for (JoinKey key : condition(scan).keys()) {
                if (!key.nullSafe() && key.right() instanceof Symbol column) {
                    int id = symbols.nextId();
                    method = method.publishing(new DynamicFilter(id, key.left()));
                    filters.add(new DynamicFilter(id, column));
                }
            }
            List<Scalar> own = JoinBlock.take(pending, Set.copyOf(scan.outputs()));
            Plan probe = FilterNode.of(scan.withDynamicFilters(List.copyOf(filters)), own);
            if (asItWas) {
                int input = scans.indexOf(scan);
                Symbol oldSign = newSign();
                probe = undone(probe, FilterNode.of(changes.get(input), own), signOf(input), oldSign);
                sign = new Call(Operation.MULTIPLY, List.of(sign, oldSign), SqlType.BIGINT);
            }
            List<Scalar> joining = JoinBlock.take(pending, Set.copyOf(Lists.concat(rows.outputs(), scan.outputs())));
            rows = new JoinNode(JoinKind.INNER, rows, probe, Predicates.and(joining)).withMethod(method);
        }

        private Plan filtered(Plan input) {
            return FilterNode.of(input, JoinBlock.take(pending, Set.copyOf(input.outputs())));
        }

        private Plan undone(Plan current, Plan changed, Symbol changeSign, Symbol oldSign) {
            List<Symbol> outputs = Lists.append(current.outputs(), oldSign);
            Scalar opposite = new Call(Operation.NEGATE, List.of(changeSign), SqlType.BIGINT);
            return new UnionNode(
                    List.of(
                            ProjectNode.extending(current, Map.of(oldSign, Literal.bigint(1))),
                            ProjectNode.extending(changed, Map.of(oldSign, opposite))),
                    outputs,
                    List.of(outputs, outputs));
        }
    }
}
