package dev.millrace.tests.templates;

import dev.millrace.tests.harness.EngineVariant;
import dev.millrace.tests.harness.TestDatabase;
import java.sql.SQLException;

/** The schema of these tests. */
final class Shop {
    static final String TABLES = String.join(
            ";",
            "CREATE TABLE customer (id INT PRIMARY KEY, region INT, name VARCHAR(20)) AS"
                    + " SELECT x, MOD(x, 5), 'name ' || x FROM SYSTEM_RANGE(1, 200)",
            "CREATE TABLE orders (id INT PRIMARY KEY, buyer INT, amount INT, price DECIMAL(8, 2), placed DATE) AS"
                    + " SELECT x, NULLIF(MOD(x * 37, 201), 0), MOD(x * 13, 50), MOD(x * 7, 1000) / 4.0,"
                    + " DATE '2024-01-01' + CAST(MOD(x * 11, 365) AS INT) FROM SYSTEM_RANGE(1, 3000)",
            "CREATE INDEX ON orders (buyer)",
            "CREATE VIEW large AS SELECT * FROM orders WHERE amount > 20");

    private Shop() {}

    static TestDatabase create() throws SQLException {
        return TestDatabase.inMemory(EngineVariant.DEFAULT, TABLES);
    }
}
