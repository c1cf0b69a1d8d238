package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Query;
import dev.millrace.planner.type.ReasonCode;

/** H2 keeps the keys of ORDER BY and DISTINCT ON in a subquery's rows, after the columns that it selects. */
public final class HiddenColumns {
    private HiddenColumns() {}

    /** A row value is compared with all that such a row holds, and H2 then finds that the lengths differ. */
    public static void checkComparedWithRow(Query subquery) {
        if (mayHaveKeys(subquery)) {
            throw refuse(
                    ReasonCode.ROW_IN_SUBQUERY,
                    "a row value compared by ANY or ALL with a sorted or DISTINCT ON subquery, on which H2 may fail");
        }
    }

    private static boolean mayHaveKeys(Query query) {
        if (query instanceof Query.With with) {
            return mayHaveKeys(with.body());
        }
        if (query instanceof Query.Ordered ordered) {
            return !ordered.order().isEmpty() || mayHaveKeys(ordered.body());
        }
        return query instanceof Query.Select select && !select.distinctOn().isEmpty();
    }
}
