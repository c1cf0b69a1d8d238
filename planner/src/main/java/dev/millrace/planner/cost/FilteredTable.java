package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ExchangeNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** An input of a join that is one table, with a filter that can be tried on its rows. */
record FilteredTable(FilterNode filter, ScanNode scan) {
    /** Looks through the operators that change neither the rows nor the key. */
    static Optional<FilteredTable> of(Plan input, Symbol key) {
        if (input instanceof H2QueryNode query) {
            return of(query.source(), key);
        }
        if (input instanceof ExchangeNode
                || (input instanceof ProjectNode project
                        && Objects.equals(key, project.assignments().get(key)))) {
            return of(input.inputs().get(0), key);
        }
        return input instanceof FilterNode filter
                        && filter.input() instanceof ScanNode scan
                        && Scalars.readsOnly(filter.predicate(), Set.copyOf(scan.outputs()))
                ? Optional.of(new FilteredTable(filter, scan))
                : Optional.empty();
    }

    boolean hasRowKey(Symbol key) {
        return scan.table().rowKeyColumn().flatMap(scan::outputFor).equals(Optional.of(key));
    }
}
