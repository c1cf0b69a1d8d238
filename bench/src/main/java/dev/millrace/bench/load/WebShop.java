package dev.millrace.bench.load;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Locale;

/**
 * The tables of a web shop, with the indexes that its application would have. Totals, last names and times of creation
 * never repeat, though no constraint says so: a query that sorts by one leaves its order open, and still has one answer.
 */
public record WebShop(int purchases) {
    public static final int MIN_PURCHASES = 2_000;
    /** With more, totals would repeat. */
    public static final int MAX_PURCHASES = 1_000_000;

    private static final LocalDateTime OPENING = LocalDateTime.of(2023, 1, 1, 0, 0);
    private static final int SECONDS_PER_PURCHASE = 157;

    /** About what H2 needs for the tables and indexes in memory. */
    public double heapNeeded() {
        return 2_000.0 * purchases;
    }

    /** Fills an empty database. */
    public void create(Connection h2) throws SQLException {
        try (Statement statement = h2.createStatement()) {
            statement.execute(script());
        }
    }

    int accounts() {
        return purchases / 5;
    }

    int products() {
        return purchases / 20;
    }

    /** A time at which the shop was open, another for each call. */
    LocalDateTime moment(int call) {
        return OPENING.plusSeconds(SECONDS_PER_PURCHASE * Math.floorMod(call * 7919L, (long) purchases));
    }

    private String script() {
        return String.format(
                Locale.ROOT, """
            CREATE TABLE account (id BIGINT PRIMARY KEY, email VARCHAR(255) NOT NULL, last_name VARCHAR(255), created_at TIMESTAMP NOT NULL)
            AS SELECT x, 'user.' || x || '@shop.example', 'Name ' || MOD(x * 7919, 1000003),
                DATEADD(MINUTE, MOD(x * 104729, 1000003), TIMESTAMP '2021-01-01 00:00:00') FROM SYSTEM_RANGE(1, %1$d);
            CREATE TABLE product (id BIGINT PRIMARY KEY, name VARCHAR(255), category_id INT, price NUMERIC(38, 2), weight DOUBLE PRECISION)
            AS SELECT x, 'Product ' || x, ORA_HASH(x, 299, 1), ORA_HASH(x, 90000, 2) * 0.01, ORA_HASH(x, 20000, 3) * 0.001
                FROM SYSTEM_RANGE(1, %2$d);
            CREATE TABLE purchase (id BIGINT PRIMARY KEY, account_id BIGINT NOT NULL, channel VARCHAR(255),
                placed_at TIMESTAMP NOT NULL, total NUMERIC(38, 2), address VARCHAR(255))
            AS SELECT x, 1 + ORA_HASH(x, %1$d - 1, 4), CASE MOD(x, 7) WHEN 0 THEN 'phone' WHEN 1 THEN 'app' ELSE 'web' END,
                DATEADD(SECOND, x * %4$d, TIMESTAMP '%5$s'), MOD(x * 104729, 1000003) * 0.01, MOD(x, 900) || ' Mill Street'
                FROM SYSTEM_RANGE(1, %3$d);
            CREATE TABLE purchase_line (id BIGINT PRIMARY KEY, purchase_id BIGINT NOT NULL, product_id BIGINT NOT NULL,
                quantity INT, discount NUMERIC(4, 2))
            AS SELECT x, 1 + (x - 1) * 2 / 5, 1 + ORA_HASH(x, %2$d - 1, 5), 1 + ORA_HASH(x, 8, 6), 0 FROM SYSTEM_RANGE(1, %3$d * 5 / 2);
            CREATE TABLE review (id BIGINT PRIMARY KEY, product_id BIGINT NOT NULL, stars INT)
            AS SELECT x, 1 + ORA_HASH(x, %2$d - 1, 7), CASE WHEN MOD(x, 1999) <> 0 THEN 1 + ORA_HASH(x, 4, 8) END
                FROM SYSTEM_RANGE(1, %3$d / 4);
            CREATE UNIQUE INDEX ON account (email);
            CREATE INDEX ON product (category_id);
            CREATE INDEX ON purchase (placed_at);
            ALTER TABLE purchase ADD FOREIGN KEY (account_id) REFERENCES account;
            ALTER TABLE purchase_line ADD FOREIGN KEY (purchase_id) REFERENCES purchase;
            ALTER TABLE purchase_line ADD FOREIGN KEY (product_id) REFERENCES product;
            ALTER TABLE review ADD FOREIGN KEY (product_id) REFERENCES product;
            ANALYZE""", accounts(), products(), purchases, SECONDS_PER_PURCHASE, OPENING + ":00");
    }
}
