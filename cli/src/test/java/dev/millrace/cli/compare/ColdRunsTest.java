package dev.millrace.cli.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.millrace.cli.Shop;
import dev.millrace.cli.database.UserDatabase;
import dev.millrace.cli.measure.QueryTimer;
import java.sql.Connection;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Public, so that H2 can call its function. */
public class ColdRunsTest {
    private static final AtomicInteger CALLS = new AtomicInteger();

    public static int counted(int value) {
        CALLS.incrementAndGet();
        return value;
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT SUM(counted(id)) FROM region", "SELECT * FROM summed"})
    void h2ComputesEveryRunAnew(String query) throws Exception {
        try (Shop shop = new Shop()) {
            shop.execute("CREATE ALIAS counted DETERMINISTIC FOR '" + getClass().getName() + ".counted';"
                    + "CREATE VIEW summed AS SELECT SUM(counted(id)) total FROM region");
            try (UserDatabase database = shop.open(UserDatabase.Access.READ);
                    QueryTimer timer = new QueryTimer(database.h2(), 0)) {
                CALLS.set(0);

                for (int run = 0; run < 3; run++) {
                    new ColdRuns(database).run(timer, query);
                }

                assertEquals(3 * 4, CALLS.get());
                assertEquals(
                        Connection.TRANSACTION_READ_COMMITTED, database.h2().getTransactionIsolation());
            }
        }
    }
}
