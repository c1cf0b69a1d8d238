package dev.millrace.driver.route;

import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.Outlook;
import dev.millrace.driver.history.Lessons;
import dev.millrace.driver.history.ShapeHistory;
import dev.millrace.planner.optimize.Route;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.SqlText;
import java.sql.PreparedStatement;
import org.jspecify.annotations.Nullable;

/** Recognises, without parsing, the queries that H2 answers faster than they could be planned. */
final class Triage {
    /** A shape that makes H2 plan twice is worth loading the planner for after so many calls. */
    private static final int FREQUENT_CALLS = 1000;

    private final H2Session session;

    Triage(H2Session session) {
        this.session = session;
    }

    /** The text as a key for plans. Most texts have no comment, and then need not be tokenized. */
    static String withoutComments(String sql) {
        boolean commented = sql.contains("/*") || sql.contains("--") || sql.contains("//");
        return commented ? SqlText.asWritten(Lexer.tokenize(sql)) : sql;
    }

    static boolean gave(Backend.Declined verdict) {
        return verdict.reason().equals(Reasons.CHEAP) || verdict.reason().equals(Reasons.STREAMS);
    }

    /** Whether to look at H2's plan before all else. For a plain statement, H2 has yet to make one. */
    boolean goesFirst(Backend.Query query) {
        ShapeHistory history = query.history();
        if (session.isLazy()) {
            return true;
        }
        if (history.lessons().distrustsTriage()) {
            return false;
        }
        return query.statement() instanceof PreparedStatement
                || (history.lastRoute() == Route.H2
                        && (query.paged()
                                || !history.lessons().makesH2PlanTwice()
                                || history.calls() < FREQUENT_CALLS));
    }

    /** Null if the query has to be planned. For one paged text and state of the tables, it is always the same. */
    Backend.@Nullable Declined verdict(Backend.Query query) {
        QueryOutline outline = query.outline();
        Lessons lessons = query.history().lessons();
        // A page must take the route of its other pages, however the application connects.
        boolean once = !query.paged() && Lifecycle.connectionsAreBrief();
        Outlook outlook = session.outlook(query.statement(), query.sql(), outline.selects(), query.paged(), once);
        if (!(query.statement() instanceof PreparedStatement || session.keptLastPlan())) {
            lessons.h2PlannedTwice();
        }
        return switch (outlook) {
            // If such a query runs long, the machine is busy, and planning it from then on would only add to that.
            case BOUNDED -> new Backend.Declined(Reasons.CHEAP);
            case SMALL -> new Backend.Declined(Reasons.CHEAP, lessons::ranUnplanned);
            case STREAMS -> new Backend.Declined(Reasons.STREAMS, lessons::ranUnplanned);
            case UNKNOWN -> null;
        };
    }
}
