package dev.millrace.cli.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.cli.database.ScratchDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Public, so that H2 can call its function. */
public class SideBySideTest {
    private static final AtomicInteger CALLS = new AtomicInteger();

    public static int counted(int value) {
        CALLS.incrementAndGet();
        return value;
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT SUM(counted(id)) FROM one", "SELECT * FROM summed"})
    void noRunIsAnsweredFromAKeptResult(String sql) throws SQLException {
        try (ScratchDatabase database = ScratchDatabase.inMemory(2);
                Connection onOneThread = database.connectMillrace(1);
                Statement statement = database.h2().createStatement()) {
            statement.execute("CREATE TABLE one (id INT) AS SELECT 1;"
                    + "CREATE ALIAS counted DETERMINISTIC FOR '" + getClass().getName() + ".counted';"
                    + "CREATE VIEW summed AS SELECT SUM(counted(id)) total FROM one");
            SideBySide sideBySide =
                    new SideBySide(database.h2(), database.millrace(), new SideBySide.Limits(1, 2, 0, 0, true));
            sideBySide.addMillraceOnOneThread(onOneThread);
            CALLS.set(0);

            sideBySide.measure(new Query("query", sql, List.of()), status -> {});

            // A first run, a warm-up and two runs, of which the third side has no first.
            assertEquals(4 + 4 + 3, CALLS.get());
            assertEquals(
                    Connection.TRANSACTION_READ_COMMITTED, database.millrace().getTransactionIsolation());
        }
    }
}
