package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Plans;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Where H2 evaluates a subquery of a block with groups or windows on the wrong row. */
public final class Correlations {
    /** Outer columns in the ON clauses and aggregates of subqueries. H2 does not save these for each group. */
    private final Set<Symbol> unsaved = new HashSet<>();

    /** Outer columns that subqueries read after grouping. H2 mistakes these for ungrouped columns of the outer query. */
    private final Set<Symbol> mistaken = new HashSet<>();

    /** Notes what an ON clause or the arguments of an aggregate read. */
    public void noteUnsaved(Collection<Symbol> read, ColumnScope scope) {
        unsaved.addAll(Lists.filter(read, scope::definesOutside));
    }

    /**
     * Checks a block with groups or windows, once its subqueries are bound.
     *
     * @param values what it computes from the groups or beside the windows
     * @param subqueries those in the values
     */
    public void checkGroupedBlock(Collection<Scalar> values, List<ApplyNode> subqueries, ColumnScope scope) {
        IndexedGroups.check(subqueries);
        Set<Symbol> inSubqueries = read(List.of(), subqueries);
        if (mistaken.stream().anyMatch(scope::definesLocally)
                || inSubqueries.stream().anyMatch(symbol -> unsaved.contains(symbol) && scope.definesLocally(symbol))) {
            throw refuse(
                    "this correlation with a query that has groups or windows, which H2 evaluates on the wrong row");
        }
        mistaken.addAll(Lists.filter(read(values, subqueries), scope::definesOutside));
    }

    /** The columns that the values and their subqueries read. */
    public static Set<Symbol> read(Collection<Scalar> values, List<ApplyNode> subqueries) {
        Set<Symbol> read = Scalars.symbols(values);
        subqueries.forEach(apply -> read.addAll(Plans.freeSymbols(apply)));
        return read;
    }
}
