package dev.millrace.driver.explain;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a user can do about a reason for route H2. The first pattern that is found in the reason decides. */
public final class Remedies {
    private static final List<Remedy> ALL = List.of(
            new Remedy("^mode is off", "SET MILLRACE mode = 'auto', and remove any hint MILLRACE(off)"),
            new Remedy("^only SELECT, WITH", "if it holds a heavy query, run that as a statement of its own"),
            new Remedy(
                    "more than [\\d,]+ (literals and parameters|conditions)",
                    "put the values into a table, and join that"),
            new Remedy(
                    "^too large to be planned|too deeply nested|nesting deeper than",
                    "split it up, and keep the results of the parts in temporary tables"),
            new Remedy("result set is updatable", "create the statement with ResultSet.CONCUR_READ_ONLY"),
            new Remedy("current schema has changed", "prepare the statement again"),
            new Remedy("parameter is not set", "explain it through a PreparedStatement with all parameters set"),
            new Remedy("several statements in one text", "run each statement by itself"),
            new Remedy("rewriter that this query needs", "SET MILLRACE disable = ''"),
            new Remedy("mode verify needs an embedded", "SET MILLRACE mode = 'auto'"),
            new Remedy("than the setting 'memory' allows", "raise the setting, as in SET MILLRACE memory = '2g'"),
            new Remedy(
                    "a temporary file failed",
                    "make room in the directory java.io.tmpdir, or raise the setting 'memory'"),
            new Remedy("half of the free heap|the heap ran out", "give the JVM more heap with -Xmx"),
            new Remedy("a temporary file failed", "make room in java.io.tmpdir, or raise the setting 'memory'"),
            new Remedy("hold too many rows", "filter more rows, select fewer columns, or open the database embedded"),
            new Remedy(
                    "the keyword ROWNUM",
                    "limit rows with FETCH FIRST n ROWS ONLY, and number them with ROW_NUMBER() OVER ()"),
            new Remedy("the keyword _ROWID_", "use the table's primary key"),
            new Remedy("FOR UPDATE", "leave out FOR UPDATE if the query only reads"),
            new Remedy(": a variable", "pass the value as a parameter"),
            new Remedy(
                    "user-defined|the function ",
                    "use a deterministic built-in function, or compute the value beforehand and pass it as a parameter"),
            new Remedy(
                    " of type (CHARACTER LARGE OBJECT|CLOB|BINARY LARGE OBJECT|BLOB|JAVA_OBJECT)",
                    "leave the column out, and fetch it by key afterwards"),
            new Remedy(
                    "parameter (as the value of|without a CAST)",
                    "give the parameter a type, as in CAST(? AS INTEGER)"),
            new Remedy("a parameter as a sort key", "name the sort column in the text"),
            new Remedy("the table function |does not store itself", "copy its rows into a temporary table first"),
            new Remedy("has a SELECT trigger", "drop the trigger, or copy the rows into a temporary table first"),
            new Remedy("the setting MODE=", "use MODE=REGULAR, PostgreSQL or MySQL"),
            new Remedy(
                    "the setting COLLATION",
                    "create the database without a collation; VARCHAR_IGNORECASE is accelerated"),
            new Remedy("outside GROUP BY and aggregates", "add the column to GROUP BY, or wrap it in ANY_VALUE"),
            new Remedy("NATURAL JOIN |USING (on other|over nested)|both ON and USING", "write the join with ON"),
            new Remedy("ORed equalities", "write them as an IN list"),
            new Remedy("a CHAR constant compared|of CHAR, whose padding", "cast the CHAR value to VARCHAR"),
            new Remedy(
                    "QUALIFY in a derived table",
                    "select the window function as a column, and test it in the outer WHERE"),
            new Remedy("DISTINCT with a sort key outside", "add the sort key to the select list"),
            new Remedy("both inside and outside parentheses", "make the inner query a derived table in FROM"),
            new Remedy("a row value with NULLs in IN", "write the test with EXISTS"),
            new Remedy("predicates chained without parentheses", "put each comparison in parentheses"),
            new Remedy("result column without an alias", "give the column an alias"),
            new Remedy(
                    "the alias of a subquery in HAVING",
                    "make the query a derived table, and test the column in the outer WHERE"),
            new Remedy("two CTEs named|CTE with the name of a table|both a table and a CTE", "rename the CTE"),
            new Remedy("recursive CTE whose column", "cast the column to one type on both sides of the UNION"),
            new Remedy("a server with H2 ", "use the server's version of H2 in the client"),
            new Remedy("^internal error", "report the query, with the stack trace in the log dev.millrace"));

    private Remedies() {}

    private record Remedy(Pattern reason, String advice) {
        Remedy(String reason, String advice) {
            this(Pattern.compile(reason), advice);
        }
    }

    public static Optional<String> of(String reason) {
        return ALL.stream()
                .filter(remedy -> remedy.reason().matcher(reason).find())
                .map(Remedy::advice)
                .findFirst();
    }
}
