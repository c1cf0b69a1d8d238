package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How far the choices that SQL leaves open inside a query reach into its answer. This is read from the generator's marks,
 * so it shares no mistake with the planner's own analysis.
 *
 * @param columns the positions, from 0, of the answer's columns whose values they may decide
 * @param decideRows whether they may also decide which rows there are
 */
record OpenChoices(Set<Integer> columns, boolean decideRows) {
    static OpenChoices of(Fragment query) {
        List<Fragment> items = query.outermost(Mark.RESULT).stream()
                .flatMap(select -> selectList(select).stream())
                .toList();
        Set<Integer> columns = new HashSet<>();
        int inItems = 0;
        for (int position = 0; position < items.size(); position++) {
            int open = items.get(position).outermost(Mark.OPEN).size();
            inItems += open;
            if (open > 0) {
                columns.add(position);
            }
        }
        return new OpenChoices(columns, query.outermost(Mark.OPEN).size() > inItems);
    }

    boolean exist() {
        return decideRows || !columns.isEmpty();
    }

    /** A row of an answer, with the open columns left blank. */
    String fixedPart(String row) {
        String[] cells = row.split(" \\| ", -1);
        return IntStream.range(0, cells.length)
                .mapToObj(position -> columns.contains(position) ? "" : cells[position])
                .collect(Collectors.joining(" | "));
    }

    /** The items of derived tables and of subqueries in later clauses are not part of the first list. */
    private static List<Fragment> selectList(Fragment select) {
        return select.descendants().stream()
                .map(fragment -> Lists.filter(fragment.children(), child -> child.has(Mark.ITEM)))
                .filter(items -> !items.isEmpty())
                .findFirst()
                .orElse(List.of());
    }
}
