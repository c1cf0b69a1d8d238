package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Makes calls of aggregate and window functions whose values depend on the order of rows only if choices may be open. */
final class Aggregations {
    private static final List<String> BOUNDS = List.of(
            "UNBOUNDED PRECEDING",
            "3 PRECEDING",
            "1 PRECEDING",
            "0 PRECEDING",
            "CURRENT ROW",
            "1 FOLLOWING",
            "2 FOLLOWING",
            "UNBOUNDED FOLLOWING");

    private static final String EXCLUSIONS = ";;;; EXCLUDE CURRENT ROW; EXCLUDE GROUP; EXCLUDE TIES";

    private final Dice dice;
    private final Expressions expressions;
    private final Queries queries;

    Aggregations(Dice dice, Expressions expressions, Queries queries) {
        this.queries = queries;
        this.dice = dice;
        this.expressions = expressions;
    }

    Namespace.Value aggregate(Family family, Namespace rows) {
        if (family == Family.INTEGER && queries.leavesOpen() && dice.percent(30)) {
            return new Namespace.Value(despiteOpenChoice(rows.withoutOuter()), family);
        }
        if (family.isNumber() && dice.percent(7)) {
            return new Namespace.Value(rounded(family, statistic(rows.withoutOuter())), family);
        }
        // This one has no constant for a simpler form, as a query without its last aggregate has more rows.
        return new Namespace.Value(call(family, dice.percent(92) ? rows.withoutOuter() : rows, 15), family);
    }

    Fragment partition(Namespace rows) {
        return dice.percent(60)
                ? Fragment.of("PARTITION BY # ", Fragment.join(", ", dice.several(1, 2, () -> key(rows))))
                        .optional()
                : Fragment.EMPTY;
    }

    /** @param partition a PARTITION BY clause, or the name of a window that has one */
    Namespace.Value window(Family family, Namespace rows, Fragment partition) {
        Fragment argument = expressions.of(family, rows, 1);
        String nulls = dice.oneOf(";; RESPECT NULLS; IGNORE NULLS");
        int form = dice.below(10);
        Fragment call;
        if (form < 4 && family == Family.INTEGER) {
            call = dice.percent(60)
                    ? Fragment.of(
                            "# OVER (##)",
                            dice.oneOf("ROW_NUMBER();ROW_NUMBER();NTILE(3)"),
                            partition,
                            totalOrder(rows))
                    : Fragment.of("# OVER (##)", dice.oneOf("RANK();DENSE_RANK()"), partition, order(rows));
        } else if (form < 4 && family == Family.FLOAT) {
            call = dice.percent(70)
                    ? Fragment.of("# OVER (##)", dice.oneOf("PERCENT_RANK();CUME_DIST()"), partition, order(rows))
                    : Fragment.of(
                            "RATIO_TO_REPORT(MOD(#, 100)) OVER (#)", expressions.leaf(Family.INTEGER, rows), partition);
        } else if (form == 4) {
            Fragment rest = Fragment.of(dice.oneOf(";, #;, #, #"), dice.below(3), expressions.leaf(family, rows));
            call = Fragment.of(
                    "#(##)# OVER (##)", dice.oneOf("LAG;LEAD"), argument, rest, nulls, partition, totalOrder(rows));
        } else if (form == 5) {
            Fragment function = Fragment.of(
                    dice.oneOf("FIRST_VALUE(#);LAST_VALUE(#);NTH_VALUE(#, 2);NTH_VALUE(#, 2) FROM LAST"), argument);
            call = Fragment.of("## OVER (###)", function, nulls, partition, totalOrder(rows), frame("ROWS;GROUPS"));
        } else if (form == 6 && family.isNumber() && dice.percent(50)) {
            call = rounded(family, Fragment.of("# OVER (##)", statistic(rows), partition, orderAndFrame(rows)));
        } else {
            Fragment aggregate = call(family, rows, 5);
            call = aggregate.sql().startsWith("CAST")
                    ? argument
                    : Fragment.of("# OVER (##)", aggregate, partition, orderAndFrame(rows));
        }
        return Namespace.Value.of(call, family);
    }

    Fragment totalOrder(Namespace rows) {
        if (queries.leavesOpen()) {
            return order(rows).marked(Mark.OPEN);
        }
        Fragment first =
                dice.percent(60) ? Fragment.of("##, ", key(rows), direction()).optional() : Fragment.EMPTY;
        List<Fragment> keys =
                Lists.map(rows.identity(), value -> Fragment.of(value.sql().sql() + direction()));
        return Fragment.of("ORDER BY ##", first, keys.isEmpty() ? "1 + 1" : Fragment.join(", ", keys));
    }

    String direction() {
        return dice.oneOf(";;;; DESC; DESC; NULLS LAST; DESC NULLS FIRST");
    }

    private Fragment call(Family family, Namespace rows, int distinctPercent) {
        String distinct = dice.percent(distinctPercent) ? "DISTINCT " : "";
        Fragment filter = dice.percent(12)
                ? Fragment.of(" FILTER (WHERE #)", expressions.conditions().link(rows.values(), rows.values()))
                        .optional()
                : Fragment.EMPTY;
        int form = dice.below(10);
        if (form < 3 && queries.leavesOpen()) {
            return openCall(family, rows, distinct, filter);
        }
        if (family == Family.INTEGER && form < 4) {
            if (dice.percent(10)) {
                return Fragment.of(
                        "COUNT(#(#, #))#",
                        distinct,
                        expressions.leaf(family, rows),
                        expressions.leaf(family, rows),
                        filter);
            }
            return form < 2
                    ? Fragment.of("COUNT(*)#", filter)
                    : Fragment.of("COUNT(##)#", distinct, expressions.of(expressions.familyIn(rows), rows, 1), filter);
        }
        if (family == Family.FLOAT && form < 4) {
            // Small integers have an exact sum as doubles.
            return Fragment.of("AVG(#MOD(#, 100))#", distinct, expressions.leaf(Family.INTEGER, rows), filter);
        }
        return onValues(family, rows, distinct, filter);
    }

    private Fragment openCall(Family family, Namespace rows, String distinct, Fragment filter) {
        String function = family == Family.TEXT
                ? dice.oneOf("LISTAGG;ANY_VALUE")
                : family == Family.FLOAT ? dice.oneOf("SUM;AVG;STDDEV;ANY_VALUE") : "ANY_VALUE";
        return Fragment.of("#(##)#", function, distinct, expressions.leaf(family, rows), filter)
                .marked(Mark.OPEN);
    }

    /** Uses an aggregate that depends on the order of rows in such a way that every right value gives one result. */
    private Fragment despiteOpenChoice(Namespace rows) {
        return dice.percent(50)
                ? Fragment.of("CHAR_LENGTH(LISTAGG(#, '/'))", expressions.leaf(Family.TEXT, rows))
                : Fragment.of(
                        "CASE WHEN ANY_VALUE(#) BETWEEN MIN(#) AND MAX(#) THEN 1 ELSE 0 END",
                        Collections.nCopies(3, dice.pick(rows.values()).sql()).toArray());
    }

    /** Over small integers, where the order of rows changes only the last digits. */
    private Fragment statistic(Namespace rows) {
        Supplier<Fragment> small = () -> Fragment.of("MOD(#, 100)", expressions.leaf(Family.INTEGER, rows));
        return dice.percent(70)
                ? Fragment.of(
                        "#(##)",
                        dice.oneOf("STDDEV_POP;STDDEV_SAMP;VAR_POP;VAR_SAMP"),
                        dice.oneOf(";;;DISTINCT "),
                        small.get())
                : Fragment.of(
                        "#(#, #)",
                        dice.oneOf("COVAR_POP;COVAR_SAMP;CORR;REGR_SLOPE;REGR_COUNT;REGR_AVGX;REGR_SXY"),
                        small.get(),
                        small.get());
    }

    /** Without its last digits. A fraction times pi is never so close to a half that those could tip it. */
    private static Fragment rounded(Family family, Fragment inexact) {
        return Fragment.of(
                "CAST(ROUND(# * PI(), 3) AS #)",
                inexact,
                family == Family.FLOAT ? "DOUBLE" : family == Family.DECIMAL ? "DECIMAL(12,3)" : "INT");
    }

    private Fragment onValues(Family family, Namespace rows, String distinct, Fragment filter) {
        int form = dice.below(10);
        if (family == Family.PADDED && form > 0) {
            // The extremes of CHAR are left to H2, so they should be rare.
            return Fragment.of("CAST(# AS CHAR(3))", onValues(Family.TEXT, rows, distinct, filter));
        }
        if (dice.percent(6) && family != Family.BOOLEAN) {
            return Fragment.of("##", onSortedValues(family, rows), filter);
        }
        String function = dice.oneOf("MIN;MAX");
        if ((family == Family.INTEGER || family == Family.DECIMAL) && form < 8) {
            function = family == Family.DECIMAL && form < 2 ? "AVG" : "SUM";
        } else if (family == Family.FLOAT && form < 2) {
            // The sum of doubles is exact. That of REAL is not, so the argument is converted.
            return Fragment.of(
                    "CAST(SUM(#CAST(# AS DOUBLE))# AS DOUBLE)", distinct, expressions.of(family, rows, 1), filter);
        } else if (family == Family.BOOLEAN && form < 5) {
            function = dice.oneOf("BOOL_AND;BOOL_OR");
        }
        return Fragment.of("#(##)#", function, distinct, expressions.of(family, rows, 2), filter);
    }

    private Fragment onSortedValues(Family family, Namespace rows) {
        Fragment value = expressions.leaf(family, rows);
        if (family == Family.TEXT) {
            return Fragment.of(
                    "LISTAGG(##, '/') WITHIN GROUP (ORDER BY ##)",
                    dice.oneOf(";;DISTINCT "),
                    value,
                    value,
                    direction());
        }
        if (family == Family.INTEGER && dice.percent(50)) {
            return Fragment.of("#(#)", dice.oneOf("BIT_AND_AGG;BIT_OR_AGG;BIT_XOR_AGG"), value);
        }
        return family == Family.DECIMAL && dice.percent(50)
                ? Fragment.of("MEDIAN(#)", value)
                : Fragment.of(
                        "PERCENTILE_DISC(#) WITHIN GROUP (ORDER BY ##)", dice.oneOf("0;0.3;0.5;1"), value, direction());
    }

    private Fragment orderAndFrame(Namespace rows) {
        return switch (dice.below(5)) {
            case 0 ->
                dice.percent(85)
                        ? Fragment.EMPTY
                        : Fragment.of(dice.oneOf("ROWS;RANGE") + " BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
                                + dice.oneOf(EXCLUSIONS));
            case 1 -> Fragment.of("##", order(rows), frame("GROUPS")).optional();
            case 2 -> {
                Namespace.Value key = dice.pick(rows.values());
                Fragment value = dice.percent(85) ? key.sql() : expressions.of(key.family(), rows, 1);
                yield Fragment.of(
                                "ORDER BY ###", value, direction(), key.family().isNumber() ? frame("RANGE") : "")
                        .optional();
            }
            default -> Fragment.of("##", totalOrder(rows), frame("ROWS")).optional();
        };
    }

    private Fragment order(Namespace rows) {
        return Fragment.of(
                "ORDER BY #", Fragment.join(", ", dice.several(1, 2, () -> Fragment.of("##", key(rows), direction()))));
    }

    private Fragment key(Namespace rows) {
        return dice.percent(85) ? dice.pick(rows.values()).sql() : expressions.of(expressions.familyIn(rows), rows, 1);
    }

    private Fragment frame(String units) {
        if (dice.percent(25)) {
            return Fragment.EMPTY;
        }
        int start = dice.below(BOUNDS.size() - 1);
        int end = dice.between(Math.max(1, start), BOUNDS.size() - 1);
        Fragment exclusion = Fragment.of(dice.oneOf(EXCLUSIONS)).optional();
        return Fragment.of(" # BETWEEN # AND ##", dice.oneOf(units), BOUNDS.get(start), BOUNDS.get(end), exclusion)
                .optional();
    }
}
