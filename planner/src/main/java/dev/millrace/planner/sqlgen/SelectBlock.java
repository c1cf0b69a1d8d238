package dev.millrace.planner.sqlgen;

import dev.millrace.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** One SELECT under construction. Operators add to it for as long as SQL's order of clauses allows. */
final class SelectBlock {
    final Map<Symbol, String> columns = new LinkedHashMap<>();
    final List<String> conditions = new ArrayList<>();
    String from;
    boolean joined;
    /** Whether all columns are plain references, which an outer join can pad and GROUP BY can name. */
    boolean plainColumns = true;

    boolean grouped;
    List<String> groupKeys = List.of();
    String orderBy = "";
    String limit = "";
    /** How deeply derived tables are nested in it. */
    int depth;

    SelectBlock(String from) {
        this.from = from;
    }

    /** Whether its rows are just those of its FROM and WHERE clauses. */
    boolean isFlat() {
        return !grouped && orderBy.isEmpty() && limit.isEmpty();
    }

    /** Its FROM clause as an operand of a join. */
    String operand() {
        return joined ? "(" + from + ")" : from;
    }

    /** The query, with the given columns named C1 and up. */
    String sql(List<Symbol> outputs) {
        StringJoiner items =
                new StringJoiner(", ").setEmptyValue(grouped && groupKeys.isEmpty() ? "COUNT(*) C1" : "1 C1");
        for (int index = 0; index < outputs.size(); index++) {
            items.add(columns.get(outputs.get(index)) + " C" + (index + 1));
        }
        return sqlSelecting(items.toString());
    }

    /** The query, with the given select list. */
    String sqlSelecting(String items) {
        String where = conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
        // A global aggregate has one row even if none of its results is selected.
        String grouping = !grouped ? "" : " GROUP BY " + (groupKeys.isEmpty() ? "()" : String.join(", ", groupKeys));
        return "SELECT " + items + " FROM " + from + where + grouping + orderBy + limit;
    }
}
