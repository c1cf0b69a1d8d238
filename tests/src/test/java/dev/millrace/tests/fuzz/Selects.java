package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Makes single SELECT blocks. */
final class Selects {
    private final Dice dice;
    private final Queries queries;
    private final Expressions expressions;
    private final Conditions conditions;
    private final Aggregations aggregations;
    private final FromClauses fromClauses;

    /** A FROM clause with its WHERE, and what it offers to the select list. */
    private record Input(Fragment sql, Namespace scope) {}

    Selects(Dice dice, Queries queries) {
        this.dice = dice;
        this.expressions = new Expressions(dice, queries);
        this.conditions = expressions.conditions();
        this.queries = queries;
        this.aggregations = new Aggregations(dice, expressions, queries);
        this.fromClauses = new FromClauses(dice, conditions, queries);
    }

    Expressions expressions() {
        return expressions;
    }

    /** A sort key for each of so many columns, in a random order. */
    Fragment orderByAll(int columns) {
        return orderBy(columns, columns);
    }

    /** So many sort keys, chosen among the columns. */
    Fragment orderBy(int keys, int columns) {
        List<Integer> positions =
                dice.shuffled(IntStream.rangeClosed(1, columns).boxed().toList());
        return Fragment.of(
                " ORDER BY #",
                Fragment.join(
                        ", ", Lists.map(positions.subList(0, keys), position -> position + aggregations.direction())));
    }

    /** @param wanted the families of the columns; none to leave them to chance */
    TypedQuery any(List<Family> wanted, Namespace around) {
        Input input = input(around);
        double cost = input.scope().cost() / around.cost();
        List<Family> families =
                wanted.isEmpty() ? dice.several(1, 4, () -> expressions.familyIn(input.scope())) : wanted;
        int shape = dice.below(100);
        if (shape < 6) {
            return new TypedQuery(oneRow(families, input), families, cost);
        }
        if (shape < 10) {
            return new TypedQuery(distinctOn(families, input), families, cost);
        }
        Input rows = shape < 40 ? grouped(families, input) : input;
        Namespace scope = rows.scope();
        Fragment definition = Fragment.EMPTY;
        Fragment qualify = Fragment.EMPTY;
        if (dice.percent(18) && scope.cost() < 3000) {
            Namespace own = scope.withoutOuter();
            String name = dice.percent(20) ? queries.newName("n") + " " : "";
            definition = Fragment.of(name.isEmpty() ? "" : " WINDOW #AS (#)", name, aggregations.partition(own));
            List<Namespace.Value> windows = Lists.map(
                    families,
                    family -> aggregations.window(
                            family, own, name.isEmpty() ? aggregations.partition(own) : Fragment.of(name)));
            if (dice.percent(around.cost() == 1 ? 15 : 5)) {
                qualify = Fragment.of(" QUALIFY #", conditions.of(scope.withValues(windows), 1))
                        .optional();
            }
            scope = scope.withValues(dice.percent(50) ? windows : Lists.concat(windows, scope.values()));
        }
        Fragment distinct = dice.percent(12) ? Fragment.of("DISTINCT ").optional() : Fragment.EMPTY;
        Fragment sql = Fragment.of(
                "SELECT ######",
                hint(input.scope()),
                distinct,
                items(families, scope),
                rows.sql(),
                definition,
                qualify);
        return distinct == Fragment.EMPTY
                ? new TypedQuery(sql, families, cost)
                : new TypedQuery(sql.marked(Mark.COMPARES_ROWS), families, cost, true);
    }

    /** A query for the first rows of each partition, which the optimizer treats specially. */
    TypedQuery firstRowsOfEach(String alias) {
        Input input = input(Namespace.NONE);
        List<Family> families = dice.several(1, 3, () -> expressions.familyIn(input.scope()));
        Fragment ranked = Fragment.of(
                "SELECT #, ROW_NUMBER() OVER (##) AS c##",
                items(families, input.scope()),
                dice.percent(70)
                        ? Fragment.of(
                                "PARTITION BY # ",
                                dice.pick(input.scope().values()).sql())
                        : "",
                aggregations.totalOrder(input.scope()),
                families.size(),
                input.sql());
        Fragment sql = Fragment.of(
                "SELECT * FROM (#) # WHERE c# #",
                ranked,
                alias,
                families.size(),
                dice.oneOf("= 1;<= 2;< 2;= 2;BETWEEN 2 AND 3;> 1"));
        return new TypedQuery(
                sql,
                Lists.concat(families, List.of(Family.INTEGER)),
                input.scope().cost());
    }

    /** Aggregates of one table's columns over a join, which eager aggregation can split. */
    TypedQuery report() {
        Input input = input(Namespace.NONE);
        Namespace rows = input.scope();
        List<Namespace.Value> keys = dice.several(0, 2, () -> key(rows));
        Namespace oneTable = rows.withValues(Lists.filter(rows.values(), sameTableAs(dice.pick(rows.values()))));
        List<Namespace.Value> items = Lists.concat(
                keys,
                dice.several(
                        1,
                        3,
                        () -> dice.percent(30)
                                ? pivot(oneTable, rows)
                                : aggregations.aggregate(expressions.familyIn(oneTable), oneTable)));
        Fragment groupBy = Fragment.of(
                keys.isEmpty()
                        ? dice.oneOf(";; GROUP BY (); GROUP BY (), ()")
                        : dice.oneOf(" GROUP BY #; GROUP BY #; GROUP BY (#); GROUP BY (), (#)"),
                Fragment.join(", ", Lists.map(keys, Namespace.Value::sql)));
        Fragment sql = Fragment.of("SELECT ###", named(Lists.map(items, Namespace.Value::sql)), input.sql(), groupBy);
        return new TypedQuery(sql, Lists.map(items, Namespace.Value::family), rows.cost());
    }

    /** An aggregate of one table's numbers, among which any table's columns choose. */
    private Namespace.Value pivot(Namespace oneTable, Namespace rows) {
        Family family = dice.pick(List.of(Family.INTEGER, Family.DECIMAL));
        String function = dice.oneOf("SUM;SUM;SUM;MIN;MAX;COUNT");
        Fragment sql = Fragment.of(
                dice.oneOf(
                        "#(CASE WHEN # THEN # END);#(CASE WHEN # THEN # ELSE 0 END);#(CASE WHEN # THEN # ELSE # END)"),
                function,
                conditions.of(rows, 0),
                expressions.leaf(family, oneTable),
                expressions.leaf(family, oneTable));
        return new Namespace.Value(sql, function.equals("COUNT") ? Family.INTEGER : family);
    }

    private Namespace.Value key(Namespace rows) {
        Namespace.Value column = dice.pick(rows.values());
        Fragment computed = expressions.of(column.family(), rows, 1);
        // H2 finds a computed key in the select list by its text, in which each parameter has a number of its own.
        return dice.percent(30) && computed.parameters().isEmpty()
                ? new Namespace.Value(computed, column.family())
                : column;
    }

    private static Predicate<Namespace.Value> sameTableAs(Namespace.Value column) {
        String qualifier = column.sql().sql().replaceFirst("c\\d+$", "");
        return other -> other.sql().sql().startsWith(qualifier);
    }

    Fragment oneRow(Family family, Namespace around) {
        return oneRow(List.of(family), input(around));
    }

    private Fragment oneRow(List<Family> families, Input input) {
        List<Namespace.Value> aggregates = Lists.map(families, family -> aggregations.aggregate(family, input.scope()));
        Namespace scope = new Namespace(
                aggregates,
                List.of(),
                outerAfterGrouping(input.scope()),
                List.of(),
                input.scope().cost());
        Fragment having = dice.percent(12)
                ? Fragment.of(" HAVING #", conditions.of(scope, 1)).optional()
                : Fragment.EMPTY;
        Fragment items = dice.percent(70) ? named(Lists.map(aggregates, Namespace.Value::sql)) : items(families, scope);
        return Fragment.of("SELECT ###", items, input.sql(), having);
    }

    private Fragment distinctOn(List<Family> families, Input input) {
        Fragment key = dice.pick(input.scope().values()).sql();
        Fragment items = items(families, input.scope());
        Fragment order = families.size() > 1 && queries.leavesOpen()
                ? orderBy(1, families.size()).marked(Mark.OPEN)
                : orderByAll(families.size());
        return Fragment.of("SELECT DISTINCT ON (#) ###", key, items, input.sql(), order)
                .marked(Mark.COMPARES_ROWS);
    }

    private Fragment hint(Namespace rows) {
        List<String> aliases = Lists.distinct(
                Lists.map(rows.values(), value -> value.sql().sql().replaceFirst("\\..*", "")));
        if (aliases.size() < 2 || !dice.percent(15)) {
            return Fragment.EMPTY;
        }
        String named = String.join(", ", dice.shuffled(aliases).subList(0, dice.between(1, aliases.size())));
        return Fragment.of("/*+ #(#) */ ", dice.oneOf("LEADING;HASH_JOIN;INDEX_JOIN"), named)
                .optional();
    }

    private Input input(Namespace around) {
        FromClauses.From from = fromClauses.of(around);
        Namespace scope = from.scope();
        List<Fragment> terms = new ArrayList<>(from.links());
        if (!scope.outer().isEmpty() && dice.percent(85)) {
            terms.add(conditions.link(scope.outer(), scope.values()));
        }
        if (dice.percent(terms.isEmpty() ? 50 : 25)) {
            terms.add(conditions.of(scope, 2));
        }
        Fragment where = terms.isEmpty()
                ? Fragment.EMPTY
                : Fragment.of(" WHERE #", Fragment.join(" AND ", terms)).optional();
        return new Input(Fragment.of(" FROM ##", from.sql(), where), scope);
    }

    private Input grouped(List<Family> families, Input input) {
        Namespace rows = input.scope();
        List<Namespace.Value> keys = dice.several(1, 3, () -> dice.pick(rows.values()));
        List<Namespace.Value> aggregates = Lists.map(families, family -> aggregations.aggregate(family, rows));
        // The columns of a single table need no grouping if its first one, which is unique, has it.
        boolean byRow = input.sql().sql().matches(" FROM t\\d a\\d+( WHERE .*)?")
                && keys.contains(rows.values().get(0));
        // In a join H2 fails unless the rest of a key's table happens to be determined, or not to vary.
        List<Namespace.Value> others =
                dice.percent(10) ? Lists.filter(rows.values(), sameTableAs(keys.get(0))) : List.of();
        Namespace groups = new Namespace(
                Lists.concat(byRow ? rows.values() : Lists.union(keys, others), aggregates),
                keys,
                outerAfterGrouping(rows),
                keys,
                rows.cost());
        Fragment having = dice.percent(25)
                ? Fragment.of(" HAVING #", conditions.of(groups, 1)).optional()
                : Fragment.EMPTY;
        Fragment keyList = Fragment.join(", ", Lists.map(keys, Namespace.Value::sql));
        return new Input(Fragment.of("# GROUP BY ##", input.sql(), keyList, having), groups);
    }

    /** Mostly none, as such a subquery is left to H2 if the query around it has groups too. */
    private List<Namespace.Value> outerAfterGrouping(Namespace rows) {
        return dice.percent(25) ? rows.outer() : List.of();
    }

    private Fragment items(List<Family> families, Namespace scope) {
        return named(Lists.map(families, family -> expressions.of(family, scope, dice.below(3))));
    }

    private static Fragment named(List<Fragment> items) {
        return Fragment.join(
                ", ",
                IntStream.range(0, items.size())
                        .mapToObj(index ->
                                Fragment.of("# AS c#", items.get(index), index).marked(Mark.ITEM))
                        .toList());
    }
}
