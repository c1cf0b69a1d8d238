package dev.millrace.driver.h2;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.driver.h2.remote.ExplainedJoins;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ExplainedJoinsTest {
    @Test
    void readsTheOrderThatH2ChoseForTheOutermostSelect() throws SQLException {
        try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:");
                Statement statement = h2.createStatement()) {
            statement.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, d DATE) AS SELECT X, NULL FROM SYSTEM_RANGE(1, 999)");
            ResultSet plan = statement.executeQuery("""
                    EXPLAIN SELECT EXTRACT(YEAR FROM t.d), t.d IS DISTINCT FROM b.d FROM t b JOIN t ON b.id = t.id + 0 \
                    JOIN (SELECT x.id FROM t x JOIN t y ON x.id = y.id + 0 WHERE y.id = 1) v ON v.id = b.id \
                    WHERE t.id = 5""");
            plan.next();
            List<List<String>> orders = ExplainedJoins.orders(plan.getString(1));
            assertEquals(1, orders.size());
            assertEquals(Set.of("T", "B", "V"), Set.copyOf(orders.get(0)));
            assertTrue(orders.get(0).indexOf("T") < orders.get(0).indexOf("B"), orders::toString);
        }
    }
}
