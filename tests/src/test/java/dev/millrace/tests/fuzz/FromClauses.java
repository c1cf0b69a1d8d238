package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import java.util.List;

/** Makes FROM clauses. */
final class FromClauses {
    private final Dice dice;
    private final Conditions conditions;
    private final Queries queries;

    /** @param links the conditions of comma joins, which belong in WHERE */
    record From(Fragment sql, Namespace scope, List<Fragment> links) {}

    FromClauses(Dice dice, Conditions conditions, Queries queries) {
        this.dice = dice;
        this.conditions = conditions;
        this.queries = queries;
    }

    /** @param around has the enclosing queries' columns and cost */
    From of(Namespace around) {
        int tables =
                dice.pick(queries.isOutermost() ? List.of(1, 1, 1, 2, 2, 2, 3, 3, 4, 5) : List.of(1, 1, 1, 1, 2, 2, 3));
        From from = joined(around, tables, true);
        return new From(from.sql(), around.join(from.scope()), from.links());
    }

    private From joined(Namespace around, int tables, boolean commas) {
        From from = table(around.cost());
        for (int count = 1;
                count < tables
                        && Queries.isAffordable(around.cost() * from.scope().cost());
                count++) {
            double cost = around.cost() * from.scope().cost();
            boolean nests = dice.percent(count + 1 < tables ? 25 : 5);
            From right = nests ? joined(Namespace.repeated(cost), 2, false) : table(cost);
            Fragment rightSql = nests
                            && !right.sql().sql().startsWith("(")
                            && right.sql().sql().contains(" JOIN ")
                    ? Fragment.of("(#)", right.sql())
                    : right.sql();
            from = join(around, from, new From(rightSql, right.scope(), List.of()), commas);
        }
        return from;
    }

    private From join(Namespace around, From left, From right, boolean commas) {
        Namespace both = left.scope().join(right.scope());
        Fragment link = conditions.link(left.scope().values(), right.scope().values());
        List<Namespace.Value> references =
                Lists.filter(left.scope().values(), value -> value.sql().sql().endsWith(".c1"));
        if (!references.isEmpty() && right.sql().sql().startsWith("t") && dice.percent(20)) {
            // Along a foreign key, if the schema happens to have one.
            Namespace.Value reference = dice.pick(references);
            link = reference.family() == Family.INTEGER
                    ? Fragment.of(
                            "(# = #)",
                            reference.sql(),
                            right.scope().values().get(0).sql())
                    : link;
        }
        if (commas && (!left.links().isEmpty() || dice.percent(15))) {
            Fragment sql = Fragment.of("#, #", left.sql(), right.sql());
            return new From(dropping(sql, left, right), both, Lists.concat(left.links(), List.of(link)));
        }
        if (dice.percent(30)) {
            Fragment more = conditions.of(around.join(dice.pick(List.of(both, left.scope(), right.scope()))), 1);
            link = Family.BOOLEAN.mark(Fragment.of(dice.oneOf("(# AND #);(# AND #);(# OR #)"), link, more));
        }
        Fragment kind = Fragment.of(dice.oneOf(";;;;LEFT ;LEFT ;LEFT ;RIGHT ")).optional();
        // Only the first two columns of base tables are sure to be comparable.
        boolean using = dice.percent(8) && (left.sql().sql() + right.sql().sql()).matches("(t\\d a\\d+){2}");
        Fragment specification =
                using ? Fragment.of(dice.oneOf("USING (c1);USING (c0);USING (c1, c0)")) : Fragment.of("ON #", link);
        Fragment sql = Fragment.of("# #JOIN # #", left.sql(), kind, right.sql(), specification);
        return new From(dropping(sql, left, right), both, List.of());
    }

    private static Fragment dropping(Fragment join, From left, From right) {
        return join.or(left.sql()).or(right.sql());
    }

    private From table(double repetitions) {
        TableRef source = queries.source(repetitions);
        String alias = queries.newName("a");
        return new From(Fragment.of("# #", source.sql(), alias), source.read(alias), List.of());
    }
}
