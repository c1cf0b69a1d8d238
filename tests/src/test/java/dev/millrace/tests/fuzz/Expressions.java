package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.syntax.SqlText;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes typed scalar expressions. */
final class Expressions {
    private static final Pattern OPERAND = Pattern.compile("\\$([a-z])");
    private static final Map<String, Family> OPERANDS = Map.ofEntries(
            Map.entry("i", Family.INTEGER),
            Map.entry("n", Family.DECIMAL),
            Map.entry("f", Family.FLOAT),
            Map.entry("s", Family.TEXT),
            Map.entry("c", Family.PADDED),
            Map.entry("l", Family.CLOB),
            Map.entry("u", Family.UUID),
            Map.entry("d", Family.DATE),
            Map.entry("t", Family.TIME),
            Map.entry("v", Family.INTERVAL),
            Map.entry("b", Family.BOOLEAN));

    /** In these, a dollar sign and a letter stand for an operand of that family, $x for one of the result's, $k for a constant or parameter, and $z for a small integer that H2 may or may not see as a constant. */
    private static final String FORMS_OF_ANY_FAMILY =
            "COALESCE($x, $x);COALESCE($x, $x);CASE WHEN $b THEN $x ELSE $x END;"
                    + "CASE WHEN $b THEN $x END;CASE $i WHEN 1 THEN $x WHEN $i THEN $x ELSE $x END;NULLIF($x, $x);"
                    + "COALESCE($x, $k);CASE WHEN $b THEN $k ELSE $x END;GREATEST($x, $x);LEAST($x, $k);LEAST($x, $x) IGNORE NULLS;GREATEST($x, $k) RESPECT NULLS;NVL2($i, $x, $x)";

    private static final Map<Family, String> FORMS = Map.of(
            Family.INTEGER,
            "($i + $k);($k * $i);($i + $i);($i + 1);($i - $i);($i * $i);($i / 2);($i / NULLIF($i, 0));MOD($i, 3);($i % 2);(- $i);ABS($i);"
                    + "SIGN($n);LENGTH($s);CAST($n AS INT);CAST($i AS BIGINT);CAST($i AS SMALLINT);CAST($b AS INT);"
                    + "EXTRACT(YEAR FROM $d);MONTH($d);DATEDIFF(DAY, $d, $d);HOUR($t);(6 / ($i + 2));CAST($f AS BIGINT);"
                    + "MOD($i, NULLIF($i, 0));LOCATE($s, $s);DAY($d);BITAND($i, 5);FOLDED($i);FOLDED($i);CAST($i AS WHOLE);CAST($i AS MODEST);(ROW($i, $s)).\"C1\";LENGTH($l)",
            Family.DECIMAL,
            "($n + $n);($n - $i);($n * $n);($i * $n);(- $n);ABS($n);CAST($i AS DECIMAL(22,2));CAST($n AS DECIMAL(28,1));"
                    + "ROUND($n, 1);ROUND($n, $z);TRUNC($n, $z);($n / $z);FLOOR($n);COALESCE($n, 0);($n / 4.0);($n / 3);($n - $k);($n * $k);$i;$i;"
                    + "ROUND($n / NULLIF($n, 0), 2);ROUND($n / $z);CAST($i / 0.8 AS DECIMAL(24,1));ROUND($n * 1.25, 2);"
                    + "($n / NULLIF($n, 0));MOD($n, 1.5);CEIL($n);CAST($n AS DECIMAL(12))",
            Family.FLOAT,
            "($f + $f);($f - $f);($f * $f);(- $f);ABS($f);CAST($i AS DOUBLE);CAST($n AS DOUBLE);($f / 2);CAST($i AS REAL);"
                    + "($f * $n);($f + $i);CAST($n AS REAL);($f * 1.5);($f / 100.0);($f - $n)",
            Family.TEXT,
            "($s || $k);($s || $s);UPPER($s);LOWER($s);MIRRORED($s);SUBSTRING($s, $i, 2);SUBSTRING($s FROM 2);TRIM($s);CAST($i AS VARCHAR);"
                    + "CONCAT($s, $i);LEFT($s, 1);REPLACE($s, 'a', 'b');CAST($s AS VARCHAR(1));RTRIM($c);"
                    + "SUBSTRING($s, $i, $i);CAST($d AS VARCHAR);($s || $i);CONCAT_WS('-', $s, $s);LPAD($s, $z, '.');RIGHT($s, $z);REPEAT($s, $z);CAST($u AS VARCHAR);CAST($l AS VARCHAR)",
            Family.PADDED,
            "CAST($s AS CHAR(3))",
            Family.DATE,
            "DATEADD(DAY, 1, $d);DATEADD(MONTH, -1, $d);CAST($d AS DATE);CAST($d AS TIMESTAMP);($d + INTERVAL '1' DAY);"
                    + "DATE_TRUNC(MONTH, $d);($d - $v)",
            Family.TIME,
            "DATEADD(HOUR, 1, $t)",
            Family.INTERVAL,
            "(- $v);($v + $v);($d - $d);($t - $t)");

    private final Dice dice;
    private final Conditions conditions;
    private final Queries queries;

    Expressions(Dice dice, Queries queries) {
        this.dice = dice;
        this.queries = queries;
        this.conditions = new Conditions(dice, this, queries);
    }

    Conditions conditions() {
        return conditions;
    }

    /** The family of some value in the scope, so that an expression of it need not be constant. */
    Family familyIn(Namespace scope) {
        return scope.values().isEmpty()
                ? Family.any(dice)
                : dice.pick(scope.values()).family();
    }

    Fragment of(Family family, Namespace scope, int depth) {
        if (depth <= 0 || dice.percent(50)) {
            return leaf(family, scope);
        }
        if (family == Family.BOOLEAN && dice.percent(85)) {
            return conditions.of(scope, depth - 1);
        }
        if (queries.allowsSubquery(scope) && dice.percent(25)) {
            return family.mark(queries.scalar(family, scope));
        }
        boolean general = !FORMS.containsKey(family) || dice.percent(35);
        boolean tabled = !general && KernelCalls.FAMILIES.contains(family) && dice.percent(50);
        Matcher form = OPERAND.matcher(
                tabled
                        ? KernelCalls.form(family, dice)
                        : dice.oneOf(general ? FORMS_OF_ANY_FAMILY : FORMS.get(family)));
        Object[] operands = form.results()
                .map(operand -> operand(operand.group(1), family, scope, depth - 1))
                .toArray();
        Fragment call = Fragment.of(form.replaceAll("#"), operands);
        return family.mark(general || !(tabled || family.isNumber()) ? call : call.fallible(Hazard.OPERATION, family));
    }

    private Fragment operand(String letter, Family result, Namespace scope, int depth) {
        Family family = OPERANDS.getOrDefault(letter, result);
        if (letter.equals("z")) {
            return disguised(dice.between(1, 3), "INT");
        }
        if (letter.equals("k")) {
            return constant(family);
        }
        return family == Family.BOOLEAN ? conditions.of(scope, depth) : of(family, scope, depth);
    }

    Fragment leaf(Family family, Namespace scope) {
        List<Namespace.Value> visible = !scope.outer().isEmpty() && dice.percent(15) ? scope.outer() : scope.values();
        List<Namespace.Value> fitting = Lists.filter(visible, value -> value.family() == family);
        if (!fitting.isEmpty() && dice.percent(90)) {
            return dice.pick(fitting).sql();
        }
        if (UserObjects.WITH_VARIABLE.contains(family) && dice.percent(8)) {
            return family.mark(Fragment.of(UserObjects.variable(family)));
        }
        if (dice.percent(8)) {
            return family.mark(Fragment.of("CAST(NULL AS #)", family.type(dice)));
        }
        if (queries.allowsParameters() && dice.percent(15)) {
            return family.mark(
                    Fragment.of("CAST(# AS #)", Fragment.parameter(family.javaValue(dice)), family.type(dice)));
        }
        Fragment literal = Fragment.of(family == Family.PADDED ? "CAST(# AS CHAR(3))" : "#", family.literal(dice, 3));
        return family.mark(dice.percent(6) ? Fragment.of("(SELECT #)", literal) : literal);
    }

    /** A constant in one of the spellings that Millrace folds, of which H2 folds only some. */
    Fragment disguised(Object value, String type) {
        Fragment literal = Fragment.of(value instanceof String text ? SqlText.quoteString(text) : value.toString());
        if (queries.allowsParameters() && dice.percent(50)) {
            return Fragment.of("CAST(# AS #)", Fragment.parameter(value), type).or(literal);
        }
        return Fragment.of(dice.oneOf("#;(SELECT #);(SELECT k FROM (SELECT # AS k) z)"), literal)
                .or(literal);
    }

    /** A literal or parameter for a place where the other operand gives it a type. */
    Fragment constant(Family family) {
        if (queries.allowsParameters() && dice.percent(40)) {
            return family.mark(Fragment.parameter(family.javaValue(dice)));
        }
        return family.mark(Fragment.of(dice.percent(4) ? "NULL" : family.literal(dice, 8)));
    }
}
