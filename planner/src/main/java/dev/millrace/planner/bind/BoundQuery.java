package dev.millrace.planner.bind;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/** The plan of a query expression, and its result columns. */
record BoundQuery(Plan plan, List<Field> fields) {
    List<Symbol> symbols() {
        return Lists.map(fields, Field::symbol);
    }

    BoundQuery withPlan(Plan replacement) {
        return new BoundQuery(replacement, fields);
    }

    BoundQuery withNamesOf(BoundQuery other) {
        List<Field> renamed = new ArrayList<>();
        for (int index = 0; index < fields.size(); index++) {
            renamed.add(
                    new Field(other.fields.get(index).name(), fields.get(index).symbol(), true));
        }
        return new BoundQuery(plan, renamed);
    }

    BoundQuery renamed(List<String> names) {
        if (names.size() != fields.size()) {
            throw refuse("a column list that names only some columns");
        }
        List<Field> renamed = new ArrayList<>();
        for (int index = 0; index < names.size(); index++) {
            renamed.add(new Field(names.get(index), fields.get(index).symbol(), true));
        }
        return new BoundQuery(plan, renamed);
    }
}
