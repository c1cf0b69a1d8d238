package dev.millrace.driver.route;

import dev.millrace.driver.h2.H2Session;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.SqlText;
import java.sql.Statement;

/** Recognises, without parsing, the queries that H2 answers faster than they could be planned. */
final class Triage {
    /** In H2's cost units: about a scan of 2,000 rows. */
    private static final double CHEAP = 30_000;

    private static final String SELECT = "SELECT";

    private Triage() {}

    /** H2's estimate leaves out subqueries, so it counts only for a text with one SELECT. */
    static boolean isCheap(H2Session session, Statement statement, String sql) {
        return !hasSecondSelect(sql) && session.joinCost(statement, sql).orElse(CHEAP) < CHEAP;
    }

    /** The text as a key for plans. Most texts have no comment, and then need not be tokenized. */
    static String withoutComments(String sql) {
        boolean commented = sql.contains("/*") || sql.contains("--") || sql.contains("//");
        return commented ? SqlText.asWritten(Lexer.tokenize(sql)) : sql;
    }

    private static boolean hasSecondSelect(String sql) {
        int found = 0;
        for (int index = 0; index < sql.length() && found < 2; index++) {
            if ((sql.charAt(index) | ' ') == 's' && sql.regionMatches(true, index, SELECT, 0, SELECT.length())) {
                found++;
            }
        }
        return found > 1;
    }
}
