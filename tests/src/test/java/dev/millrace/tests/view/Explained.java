package dev.millrace.tests.view;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.store.ColumnStore;
import dev.millrace.tests.harness.ConnectionPair;
import dev.millrace.tests.harness.Sql;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;

/** Tells from EXPLAIN MILLRACE which kept results and tables a query reads. */
record Explained(String text) {
    static Explained of(Connection millrace, String sql) throws SQLException {
        return new Explained(
                Sql.firstColumn(millrace, "EXPLAIN MILLRACE " + sql).get(0));
    }

    /** The engine gives H2's answer, and its plan reads the kept result of that name. */
    static void assertReads(ConnectionPair pair, String name, String sql) throws SQLException {
        pair.assertSameInEngine(sql);
        Explained plan = of(pair.millrace(), sql);
        assertTrue(plan.reads(name), () -> sql + "\n" + plan.text);
    }

    /** The engine gives H2's answer without any kept result. */
    static void assertReadsNone(ConnectionPair pair, String sql) throws SQLException {
        pair.assertSameInEngine(sql);
        Explained plan = of(pair.millrace(), sql);
        assertFalse(plan.readsAny(), () -> sql + "\n" + plan.text);
    }

    /** With the column store emptied, a query that loads no column has answered from a kept result alone. */
    static boolean answersWithoutTables(TestDatabase database, ConnectionPair pair, String sql) throws SQLException {
        ColumnStore store = database.engine().store();
        store.evict(Long.MAX_VALUE);
        pair.assertSameInEngine(sql);
        return store.totalBytes() == 0;
    }

    boolean reads(String name) {
        return lines().anyMatch(line -> line.startsWith("Kept " + name + " "));
    }

    boolean readsAny() {
        return lines().anyMatch(line -> line.startsWith("Kept "));
    }

    /** The scans of a table, those in the definitions of kept results included. */
    long scans(String table) {
        return lines().filter(line -> line.startsWith("Scan " + table + " ")).count();
    }

    private Stream<String> lines() {
        return text.lines().map(line -> line.replaceFirst("^[^A-Z]*", "") + " ");
    }
}
