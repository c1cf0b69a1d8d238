package dev.millrace.planner.property;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinCondition;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.SortNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Follows constants, equalities and unique keys through the joins of a query whose predicates are not yet pushed down. */
final class RowIdentity {
    private final List<Plan> tables = new ArrayList<>();
    private final List<Equality> equalities = new ArrayList<>();

    /** Rows that agree on what the value reads agree on the column. */
    private record Equality(Symbol column, Scalar value) {}

    private RowIdentity() {}

    /** Whether no two rows of the plan agree on the columns. Without columns: whether it has at most one row. */
    static boolean isGivenBy(List<Symbol> columns, Plan plan) {
        RowIdentity identity = new RowIdentity();
        identity.gather(plan);
        Set<Symbol> known = new HashSet<>(columns);
        int before;
        do {
            before = known.size();
            identity.extend(known);
        } while (known.size() > before);
        return identity.tables.stream().allMatch(table -> Keys.isDistinctOn(table, known));
    }

    private void extend(Set<Symbol> known) {
        for (Equality equality : equalities) {
            if (known.containsAll(Scalars.symbols(equality.value()))) {
                known.add(equality.column());
            }
        }
        for (Plan table : tables) {
            if (Keys.isDistinctOn(table, known)) {
                known.addAll(table.outputs());
            }
        }
    }

    private void gather(Plan plan) {
        if (plan instanceof SortNode || plan instanceof ProjectNode) {
            gather(plan.inputs().get(0));
        } else if (plan instanceof FilterNode filter) {
            addEqualities(filter.conjuncts(), filter.outputs());
            gather(filter.input());
        } else if (plan instanceof JoinNode join && join.kind().outputsRight()) {
            // An outer join's condition says nothing about a padded row.
            if (join.kind() == JoinKind.INNER) {
                addEqualities(join.conjuncts(), join.outputs());
                gather(join.right());
            } else if (!Keys.matchesAtMostOne(
                    join.right(), JoinCondition.of(join).rightKeys())) {
                tables.add(join.right());
            }
            gather(join.left());
        } else {
            tables.add(plan);
        }
    }

    private void addEqualities(List<Scalar> conjuncts, List<Symbol> columns) {
        for (Scalar conjunct : conjuncts) {
            if (conjunct instanceof Call call && call.is(Operation.EQUAL) && call.comparesDirectly()) {
                for (int side = 0; side < 2; side++) {
                    if (call.argument(side) instanceof Symbol column && columns.contains(column)) {
                        equalities.add(new Equality(column, call.argument(1 - side)));
                    }
                }
            }
        }
    }
}
