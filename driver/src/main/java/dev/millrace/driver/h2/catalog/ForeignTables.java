package dev.millrace.driver.h2.catalog;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.value.H2Types;
import dev.millrace.planner.catalog.ForeignTable;
import dev.millrace.planner.catalog.TableColumn;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.ReasonCode;
import java.util.Arrays;
import java.util.List;
import org.h2.engine.SessionLocal;
import org.h2.store.fs.FileUtils;
import org.h2.table.FunctionTable;
import org.h2.table.MetaTable;
import org.h2.table.Table;
import org.h2.table.TableLink;
import org.h2.util.HasSQL;

/** Tells which tables that H2 does not store can be read more than once without harm, and how large they are. */
public final class ForeignTables {
    static final String CSVREAD = "CSVREAD";

    /** The guess for a table that does not tell its size. */
    static final long USUAL_ROWS = 4096;

    /** Many drivers hold a whole result on the heap, where the budget cannot see it. */
    private static final long MAX_LINKED_VALUES = 2_000_000;

    private static final int CSV_VALUE_BYTES = 8;

    private ForeignTables() {}

    /**
     * A link to a query, rather than a table, may do anything. The tables that report on sessions and settings would show
     * Millrace's own attempt.
     */
    public static boolean isReadable(Table table) {
        if (table instanceof TableLink link) {
            return link.getQualifiedTable() != null && !link.getQualifiedTable().startsWith("(");
        }
        return table instanceof MetaTable
                && table.getMaxDataModificationId() != Long.MAX_VALUE
                && !table.getName().equalsIgnoreCase("QUERY_STATISTICS");
    }

    public static boolean isFile(Table table) {
        return table instanceof FunctionTable
                && table.getSQL(HasSQL.DEFAULT_SQL_FLAGS).startsWith(CSVREAD + "(");
    }

    static ForeignTable describe(Table table, String sql, long rows) {
        // A large object lives no longer than the result of H2's that it came in.
        List<TableColumn> columns = Lists.map(
                Arrays.asList(table.getColumns()),
                column -> new TableColumn(
                        column.getName(), H2Types.fromServer(column.getType()), true, column.getVisible()));
        return new ForeignTable(table.getSchema().getName(), table.getName(), columns, sql, rows);
    }

    /** Asks the other database. */
    static long rowsOfLink(TableLink link, SessionLocal session) {
        long rows = H2FailureException.guard(() -> link.getRowCount(session));
        if (rows > MAX_LINKED_VALUES / link.getColumns().length) {
            throw refuse(
                    ReasonCode.TOO_MANY_REMOTE_ROWS,
                    "the linked table " + link.getName() + ", which is too large to read at once");
        }
        return magnitude(rows);
    }

    /** The size of a URL is unknown. */
    static long rowsOfFile(String name, int columns) {
        long bytes = H2FailureException.guardUsersText(() -> FileUtils.size(name));
        return bytes == 0 ? USUAL_ROWS : magnitude(bytes / CSV_VALUE_BYTES / Math.max(1, columns));
    }

    /** A plan lasts for as long as this stays the same. */
    private static long magnitude(long rows) {
        return 2 * Long.highestOneBit(Math.max(1, rows));
    }
}
