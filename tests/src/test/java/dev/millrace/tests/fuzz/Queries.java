package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** Makes one statement: it puts SELECT blocks together, and keeps the whole small enough for H2's nested loops. */
final class Queries {
    private static final double AFFORDABLE_ROWS = 2500;
    private static final String ROLE = "query";

    private final Dice dice;
    private final Selects selects;
    private final List<TableRef> sources;
    private final List<TableRef> ctes = new ArrayList<>();
    private final Extras extras;
    private int blocksLeft;
    private int nesting;
    private int names;

    /** @param openChoices whether the order of rows may decide limits, window functions and aggregates */
    record Extras(boolean parameters, boolean openChoices) {
        static final Extras NONE = new Extras(false, false);
    }

    Queries(Dice dice, List<TableRef> sources, Extras extras, int blocks) {
        this.dice = dice;
        this.sources = sources;
        this.extras = extras;
        this.blocksLeft = blocks;
        this.selects = new Selects(dice, this);
    }

    static boolean isAffordable(double rows) {
        return rows < AFFORDABLE_ROWS;
    }

    TypedQuery view() {
        return query(List.of(), Namespace.NONE);
    }

    Question question() {
        Fragment with = withClause();
        TypedQuery query = outermost();
        int columns = query.families().size();
        int ending = query.takesOrder() ? dice.below(100) : 100;
        boolean columnsDecideRows = ending < 15 || query.sql().has(Mark.COMPARES_ROWS);
        Fragment select = columnsDecideRows ? query.sql() : query.sql().marked(Mark.RESULT);
        if (ending < 25) {
            Fragment sql = Fragment.of("####", with, select, selects.orderByAll(columns), ending < 15 ? limit() : "");
            return new Question(sql.as(ROLE), columns, "");
        }
        Fragment order = Fragment.of(ending < 35 ? " ORDER BY 1" + dice.oneOf("; DESC") : "");
        String openLimit = ending >= 30 && ending < 42 ? " LIMIT " + dice.between(1, 6) : "";
        int sortedByAccident = query.sorted() && openLimit.isEmpty() ? columns : 0;
        return new Question(
                Fragment.of("###", with, select, order).as(ROLE), ending < 35 ? 1 : sortedByAccident, openLimit);
    }

    /** A query to which a limit can be appended: without an order, with one that leaves ties, or with a total one. */
    Question pageable() {
        Fragment with = withClause();
        TypedQuery query = outermost();
        int columns = query.families().size();
        int keys = query.takesOrder() ? dice.pick(List.of(0, 0, 0, 1, columns)) : 0;
        Fragment sql = Fragment.of("###", with, query.sql(), keys == 0 ? "" : selects.orderBy(keys, columns));
        return new Question(sql, keys == columns ? columns : 0, "");
    }

    private Fragment withClause() {
        List<Fragment> definitions = new ArrayList<>();
        boolean recursive = dice.percent(5);
        if (recursive) {
            definitions.add(recursiveCte());
        }
        while (blocksLeft > 1 && dice.percent(15)) {
            TypedQuery body = query(List.of(), Namespace.NONE);
            String name = newName("w");
            definitions.add(Fragment.of(
                    "#(#) AS (#)", name, TableRef.columnList(body.families().size()), body.sql()));
            ctes.add(body.named(name));
        }
        return definitions.isEmpty()
                ? Fragment.EMPTY
                : Fragment.of("WITH ## ", recursive ? "RECURSIVE " : "", Fragment.join(", ", definitions))
                        .optional();
    }

    private TypedQuery outermost() {
        return dice.percent(10) ? block(selects::report) : unlimited(List.of(), Namespace.NONE);
    }

    boolean allowsParameters() {
        return extras.parameters();
    }

    /** Whether to let the order of rows decide something here. */
    boolean leavesOpen() {
        return extras.openChoices() && dice.percent(60);
    }

    boolean allowsSubquery(Namespace scope) {
        return blocksLeft > 0 && isAffordable(scope.cost());
    }

    boolean isOutermost() {
        return nesting <= 1;
    }

    String newName(String prefix) {
        return prefix + names++;
    }

    Fragment subquery(List<Family> families, Namespace around) {
        return query(families, around.nested(dice.percent(70))).sql();
    }

    /** A subquery in parentheses that seldom has more than one row. */
    Fragment scalar(Family family, Namespace around) {
        Namespace nested = around.nested(dice.percent(75));
        int form = dice.below(10);
        if (form < 7) {
            return Fragment.of("(#)", block(() -> selects.oneRow(family, nested)));
        }
        TypedQuery query = unlimited(List.of(family), nested);
        return form == 7 || !query.takesOrder()
                ? Fragment.of("(#)", query.sql()).fallible(Hazard.SECOND_ROW, family)
                : Fragment.of("(## LIMIT 1)", query.sql(), selects.orderByAll(1));
    }

    /** Something to read in FROM, so many times over. */
    TableRef source(double repetitions) {
        if (!ctes.isEmpty() && dice.percent(60)) {
            TableRef cte = dice.pick(ctes);
            if (repetitions * cte.cost() < 8 * AFFORDABLE_ROWS) {
                return cte;
            }
        }
        if (blocksLeft > 0 && isAffordable(repetitions) && dice.percent(25)) {
            TypedQuery derived = dice.percent(8)
                    ? block(() -> selects.firstRowsOfEach(newName("a")))
                    : query(List.of(), Namespace.repeated(repetitions));
            return new TableRef(Fragment.of("(#)", derived.sql()), derived.families(), false, derived.cost());
        }
        if (dice.percent(2)) {
            List<Family> families = dice.several(1, 3, () -> Family.any(dice));
            List<Fragment> rows = dice.several(
                    1,
                    5,
                    () -> Fragment.of(
                            "(#)",
                            Fragment.join(
                                    ", ",
                                    Lists.map(
                                            families,
                                            family -> selects.expressions().leaf(family, Namespace.NONE)))));
            Fragment sql = Fragment.of(
                    "(SELECT * FROM (VALUES #) v(#))", Fragment.join(", ", rows), TableRef.columnList(families.size()));
            return new TableRef(sql, families, false, rows.size());
        }
        if (dice.percent(1)) {
            Family family = Family.any(dice);
            List<Fragment> elements =
                    dice.several(1, 4, () -> selects.expressions().leaf(family, Namespace.NONE));
            Fragment array = Fragment.of(
                    "(SELECT * FROM UNNEST(ARRAY[#]) WITH ORDINALITY u(c0, c1))", Fragment.join(", ", elements));
            return new TableRef(array, List.of(family, Family.INTEGER), false, elements.size());
        }
        if (dice.percent(1)) {
            return arrayTable();
        }
        if (dice.percent(3)) {
            Fragment call = Fragment.of("(SELECT * FROM NUMBERS(#) f(c0, c1, c2))", dice.between(0, 9));
            return new TableRef(call, List.of(Family.INTEGER, Family.INTEGER, Family.TEXT), true, 10);
        }
        if (dice.percent(1)) {
            Fragment range =
                    Fragment.of("(SELECT * FROM SYSTEM_RANGE(#, #) r(c0))", dice.between(-1, 2), dice.between(0, 7));
            return new TableRef(range, List.of(Family.INTEGER), true, 8);
        }
        List<TableRef> fitting = Lists.filter(sources, source -> repetitions * source.cost() < 8 * AFFORDABLE_ROWS);
        return fitting.isEmpty()
                ? Collections.min(sources, Comparator.comparingDouble(TableRef::cost))
                : dice.pick(fitting);
    }

    private TableRef arrayTable() {
        Family family = Family.any(dice);
        int size = dice.between(1, 4);
        Fragment array = extras.parameters()
                ? Fragment.parameter(
                        dice.several(size, size, () -> family.javaValue(dice)).toArray())
                : Fragment.of("ARRAY[#]", Fragment.join(", ", dice.several(size, size, () -> family.literal(dice, 5))));
        return new TableRef(Fragment.of("TABLE(c0 # = #)", family.type(dice), array), List.of(family), false, size);
    }

    private TypedQuery query(List<Family> wanted, Namespace around) {
        TypedQuery query = unlimited(wanted, around);
        boolean open = leavesOpen();
        if (!query.takesOrder() || !(open || dice.percent(15))) {
            return query;
        }
        int columns = query.families().size();
        Fragment ending =
                (open ? openEnding(columns) : Fragment.of("##", selects.orderByAll(columns), limit())).optional();
        return new TypedQuery(Fragment.of("##", query.sql(), ending).as(ROLE), query.families(), query.cost());
    }

    /** A limit without an order, or with an order that leaves ties. */
    private Fragment openEnding(int columns) {
        if (dice.percent(40)) {
            return Fragment.of(" LIMIT #", dice.between(1, 4)).marked(Mark.OPEN);
        }
        Fragment ending = Fragment.of("##", selects.orderBy(1, columns), limit());
        boolean cutsNoTie = columns == 1
                || (ending.sql().endsWith("WITH TIES") && !ending.sql().contains("OFFSET"));
        return cutsNoTie ? ending : ending.marked(Mark.OPEN);
    }

    private TypedQuery unlimited(List<Family> wanted, Namespace around) {
        TypedQuery first = block(() -> selects.any(wanted, around));
        TypedQuery left = new TypedQuery(first.sql().as(ROLE), first.families(), first.cost(), first.sorted());
        while (blocksLeft > 0 && left.takesOrder() && dice.percent(13)) {
            TypedQuery right = query(left.families(), around);
            String operator = dice.oneOf("UNION ALL;UNION ALL;UNION;UNION;EXCEPT;INTERSECT");
            Fragment sql =
                    Fragment.of("# # (#)", left.sql(), operator, right.sql()).marked(Mark.COMPARES_ROWS);
            left = new TypedQuery(
                    sql.as(ROLE), left.families(), left.cost() + right.cost(), operator.matches("UNION|EXCEPT"));
        }
        return left;
    }

    private <T> T block(Supplier<T> maker) {
        blocksLeft--;
        nesting++;
        T block = maker.get();
        nesting--;
        return block;
    }

    /** PERCENT always comes with ties: without, H2 sorts only that many rows, and picks the rest at random. */
    private Fragment limit() {
        String form = dice.oneOf(
                " LIMIT #; LIMIT #; LIMIT # OFFSET 2; OFFSET # ROWS; FETCH FIRST # ROWS WITH TIES; OFFSET 1 ROW FETCH NEXT # ROWS WITH TIES; FETCH FIRST 40 PERCENT ROWS WITH TIES");
        int count = dice.pick(List.of(0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 5, 5, 10));
        return Fragment.of(form, extras.parameters() && dice.percent(30) ? Fragment.parameter(count) : count)
                .optional();
    }

    /** Its first column counts the rounds, and ends the recursion. */
    private Fragment recursiveCte() {
        String name = newName("r");
        TableRef table = Collections.min(
                dice.several(2, 2, () -> dice.pick(sources)), Comparator.comparingDouble(TableRef::cost));
        Namespace rows = table.read("s");
        List<Namespace.Value> seeds = dice.several(1, 2, () -> dice.pick(rows.values()));
        List<Family> families = Lists.concat(List.of(Family.INTEGER), Lists.map(seeds, Namespace.Value::family));
        TableRef self = new TableRef(Fragment.of(name), families, false, Math.pow(table.cost(), 2) * 4);
        Namespace previous = self.read("p");
        Namespace both = previous.join(rows);
        Expressions expressions = selects.expressions();
        Fragment next = Fragment.join(
                ", ",
                Lists.map(
                        seeds,
                        seed -> dice.percent(60)
                                ? seed.sql()
                                : dice.percent(60) ? seed.sql() : expressions.of(seed.family(), both, 1)));
        Fragment link = expressions.conditions().link(previous.values(), rows.values());
        ctes.add(self);
        return Fragment.of(
                "#(#) AS (SELECT 0, # FROM # s UNION ALL SELECT p.c0 + 1, # FROM # p #JOIN # s ON # WHERE p.c0 < #)",
                name,
                TableRef.columnList(families.size()),
                Fragment.join(", ", Lists.map(seeds, Namespace.Value::sql)),
                table.sql(),
                next,
                name,
                dice.oneOf(";;LEFT "),
                table.sql(),
                link,
                table.cost() < 8 ? 3 : table.cost() < 20 ? 2 : 0);
    }
}
