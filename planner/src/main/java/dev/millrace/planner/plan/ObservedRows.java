package dev.millrace.planner.plan;

import java.util.HashSet;
import java.util.Set;

/**
 * What a run has shown about the join of some tables. It names them by table and alias, so that it also applies to another
 * plan of the same query.
 *
 * @param rows the join has at least about so many
 */
public record ObservedRows(Set<String> tables, double rows) {
    public static ObservedRows of(Plan plan, double rows) {
        return new ObservedRows(tablesOf(plan), rows);
    }

    /** The names of all that the plan reads. */
    public static Set<String> tablesOf(Plan plan) {
        Set<String> tables = new HashSet<>();
        Plans.forEach(plan, node -> {
            if (node instanceof ScanNode scan) {
                tables.add(scan.table().name() + " " + scan.alias());
            } else if (node instanceof CteScanNode scan) {
                tables.add(scan.cte().name());
            } else if (node instanceof H2QueryNode query) {
                tables.addAll(tablesOf(query.source()));
            }
        });
        return tables;
    }
}
