package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Symbol;
import java.util.List;

/** How a kept result is brought up to date after writes to its tables. */
public sealed interface Refresh {
    /**
     * Its definition runs again.
     *
     * @param reason why nothing less will do, as EXPLAIN says it
     */
    record Full(String reason) implements Refresh {}

    /**
     * The rows that the tables have lost and gained are taken through the joins, and their totals are subtracted from
     * those of the kept groups or added to them. Among the kept columns are all keys and all measures.
     *
     * @param inputs one for each place where the definition reads a table
     * @param keys equal values of which are identical, so that any row can stand for its group
     * @param measures the first counts a group's rows
     * @param groups stands for the changed groups, with their keys and then their measures
     * @param rows computes the kept columns of those groups
     * @param order of the kept rows, in which no two tie
     */
    record Incremental(
            List<Input> inputs,
            List<Symbol> keys,
            List<Measure> measures,
            ValuesNode groups,
            ProjectNode rows,
            List<SortKey> order)
            implements Refresh {

        /** The position of a key or a measure among the kept columns. */
        public int positionOf(Symbol keyOrMeasure) {
            return rows.expressions().indexOf(keyOrMeasure);
        }
    }

    /**
     * One scan of the definition.
     *
     * @param changes stands for the rows in which its table differs: the scan's outputs, and then a sign that is -1 for
     *     a lost row and 1 for a gained one
     * @param effect what they do to the groups: keys, a sign, and the measures of the joined rows with that sign
     * @param effectAlone the same in fewer steps, provided that no later input has changes
     */
    record Input(ScanNode scan, ValuesNode changes, AggregateNode effect, AggregateNode effectAlone) {}

    /**
     * A COUNT, SUM, MIN or MAX.
     *
     * @param summands for a SUM, its values by ascending scale. It has the largest scale of those that it still holds,
     *     and is NULL without any
     */
    record Measure(AggregateCall call, List<Summands> summands) {}

    /** The values of a sum that have one scale, and the position among the measures of the one that counts them. */
    record Summands(int scale, int count) {}
}
