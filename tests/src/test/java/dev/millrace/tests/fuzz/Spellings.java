package dev.millrace.tests.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Makes statements that are hard to read: odd tokens, operators without parentheses, comments, and plain damage. */
final class Spellings {
    static final List<String> SETUP = List.of(
            "CREATE TABLE t (id INT PRIMARY KEY, a INT, s VARCHAR(9), f BOOLEAN, \"a.b\" INT, sample INT, \"é\" INT, e INT, x$1 INT)",
            "INSERT INTO t VALUES (1, 2, '1', TRUE, 3, 4, 5, 6, 7), (2, NULL, '20', FALSE, 0, 1, 2, 3, 4), (3, -1, NULL, NULL, 1, 1, 1, 1, 1)");

    private static final List<String> NUMBERS = List.of(
            "a",
            "id",
            "t . a",
            "`a`",
            "\"A\"",
            "\"a.b\"",
            "sample",
            "\"é\"",
            "U&\"\\00e9\"",
            "e",
            "x$1",
            "public . t . id",
            "0",
            "1",
            "2",
            "07",
            "1.",
            ".5",
            "1.50",
            "1e1",
            "1E+1",
            "2e-1",
            "0x1F",
            "0b11",
            "0o7",
            "1_000",
            "1L",
            "2147483648",
            "NULL",
            "CAST ( s AS INT )",
            "LENGTH ( s )",
            "{fn ABS ( a ) }",
            "( SELECT MAX ( a ) FROM t )");
    private static final List<String> STRINGS = List.of(
            "s",
            "'1'",
            "'2' '0'",
            "N'1'",
            "$$1$$",
            "U&'\\0031'",
            "''",
            "'it''s'",
            "'\\'",
            "'--'",
            "'/*'",
            "';'",
            "'?'",
            "'%'",
            "'\n\n\n'");
    private static final List<String> GAPS = List.of(
            "",
            "",
            "\n",
            "\n\n\n",
            "\r",
            "\t",
            "\u00a0",
            "\u2003",
            "\0",
            "/**/",
            "/* /* ' */ */",
            "/*/ */",
            "--'\n",
            "//\"\r",
            "/*+ x( */");
    private static final List<String> DEBRIS = List.of(
            "(",
            ")",
            ",",
            ";",
            "'",
            "\"",
            "`",
            "$$",
            "$1",
            "?",
            "/*",
            "*/",
            "--",
            "/",
            "*",
            ".",
            "-",
            "!",
            "~",
            "&",
            "@",
            "#",
            "[",
            "]",
            "{",
            "}",
            ":",
            "\\",
            "AS",
            "NOT",
            "ALL",
            "DISTINCT",
            "TOP",
            "final",
            "current",
            "UNKNOWN",
            "😀",
            "\ud83d",
            "ı",
            "ß",
            "X'0A'");
    private static final List<String> OWN_STATEMENTS = List.of(
            "SET MILLRACE mode = 'engine'",
            "SET MILLRACE mode TO auto ;",
            "SET MILLRACE \"threads\" 2",
            "SET MILLRACE threads = - 1",
            "SET MILLRACE memory = '64m'",
            "SET MILLRACE disable = 'LimitPushDown,ColumnPruning'",
            "SHOW MILLRACE LAST QUERY",
            "SHOW MILLRACE REWRITERS",
            "SHOW MILLRACE SETTINGS",
            "EXPLAIN MILLRACE SELECT a FROM t WHERE id > 1",
            "EXPLAIN MILLRACE ANALYZE FORMAT JSON SELECT SUM ( a ) FROM t");

    private final Dice dice;

    Spellings(Dice dice) {
        this.dice = dice;
    }

    String query() {
        String query = switch (dice.below(4)) {
            case 0 -> "SELECT id FROM t WHERE " + condition(2);
            case 1 -> "SELECT id , " + condition(1) + dice.oneOf("; p; AS \"p q\"") + " FROM t";
            case 2 -> "SELECT " + number(3) + dice.oneOf("; n; AS final") + " FROM t";
            default ->
                "SELECT " + string() + " , " + number(1) + " FROM t"
                        + dice.oneOf("; ORDER BY 2; UNION SELECT s , a FROM t");
        };
        return respelled(query + dice.pick(List.of("", "", "", " ;", " ; ;")), 20);
    }

    String ownStatement() {
        return respelled(dice.pick(OWN_STATEMENTS), 70);
    }

    /** Any run of the pieces that statements are made of. */
    String noise() {
        return String.join(
                "", dice.several(0, 12, () -> dice.pick(dice.pick(List.of(NUMBERS, STRINGS, GAPS, DEBRIS)))));
    }

    private String condition(int depth) {
        if (depth > 0 && dice.percent(60)) {
            return condition(depth - 1) + dice.oneOf(" AND ; OR ; AND NOT ; OR NOT ; && ; = ") + condition(depth - 1);
        }
        return switch (dice.below(8)) {
            case 0 -> dice.oneOf("f;NOT f;TRUE;f IS NOT TRUE;NOT NOT f;NOT f IS NULL");
            case 1 -> number(1) + dice.oneOf(" IS NULL; IS NOT NULL; IN ( 1 , 2 ); NOT IN ( id , 2 )");
            case 2 -> number(1) + dice.oneOf(" ; NOT ") + "BETWEEN " + number(1) + " AND " + number(1);
            case 3 -> string() + dice.oneOf(" LIKE ; NOT LIKE ; ILIKE ; = ") + string() + dice.oneOf(";;; ESCAPE '!'");
            default -> number(1) + dice.oneOf(" = ; <> ; != ; < ; >= ; IS DISTINCT FROM ") + number(1);
        };
    }

    private String number(int depth) {
        if (depth > 0 && dice.percent(55)) {
            String sum = number(depth - 1) + dice.oneOf(" + ; - ; * ; / ; % ; - ; || ") + number(depth - 1);
            return dice.percent(15) ? dice.oneOf("( ;- ( ") + sum + " )" : sum;
        }
        return dice.oneOf(";;;;;- ;+ ;- - ;- + ")
                + dice.pick(NUMBERS)
                + dice.oneOf(";;;;;;; :: INT; :: DECIMAL ( 20 , 1 )");
    }

    private String string() {
        return dice.pick(STRINGS) + (dice.percent(25) ? " || " + dice.pick(dice.percent(50) ? STRINGS : NUMBERS) : "");
    }

    private String respelled(String statement, int damagePercent) {
        List<String> words = new ArrayList<>(List.of(statement.split(" ")));
        while (words.size() > 1 && dice.percent(damagePercent)) {
            int position = dice.between(1, words.size() - 1);
            if (dice.percent(35)) {
                words.remove(position);
            } else {
                words.add(position + dice.below(2), dice.pick(DEBRIS));
            }
        }
        StringBuilder text = new StringBuilder();
        for (String word : words) {
            text.append(dice.percent(15) ? word.toLowerCase(Locale.ENGLISH) : word);
            text.append(dice.percent(15) ? dice.pick(GAPS) : " ");
        }
        return text.toString();
    }
}
