package dev.millrace.bench.load;

import dev.millrace.cli.measure.Query;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** Customers and their orders, and the URLs by which further connections reach them. */
public final class Shop {
    /** An aggregate over a join. */
    public static final Query TOTALS = new Query("totals by region", """
            SELECT c.region, o.status, COUNT(*) AS orders, SUM(o.total) AS revenue
            FROM orders o JOIN customer c ON c.id = o.customer
            GROUP BY c.region, o.status ORDER BY c.region, o.status""", List.of("region", "status"));

    /** A report with a row limit, whose plan has to follow the data more closely. */
    public static final Query TOP_TEN = new Query("top ten customers", """
            SELECT o.customer, SUM(o.total) AS revenue
            FROM orders o WHERE o.status <> 'cancelled'
            GROUP BY o.customer ORDER BY revenue DESC, o.customer LIMIT 10""", List.of("revenue", "customer"));

    /** Sums and averages over a filter. */
    public static final Query BASKETS = new Query("baskets by size", """
            SELECT o.quantity, COUNT(*) AS orders, SUM(o.total) AS revenue, AVG(o.total) AS average
            FROM orders o WHERE o.status <> 'cancelled'
            GROUP BY o.quantity ORDER BY o.quantity""", List.of("quantity"));

    static final String LOOK_UP = "SELECT quantity FROM orders WHERE id = ?";

    private static final int ORDERS_PER_CUSTOMER = 20;

    private final int orders;
    private final String h2Url;
    private final String millraceSettings;

    private Shop(int orders, String h2Url, String millraceSettings) {
        this.millraceSettings = millraceSettings;
        this.orders = orders;
        this.h2Url = h2Url;
    }

    /** Fills an empty database, which the connection keeps open. */
    public static Shop create(Connection h2, int orders) throws SQLException {
        Shop shop = new Shop(orders, h2.getMetaData().getURL(), "");
        try (Statement statement = h2.createStatement()) {
            statement.execute("CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(30), region VARCHAR(12))");
            statement.execute("INSERT INTO customer SELECT x, 'customer ' || x, 'region ' || MOD(x, 12)"
                    + " FROM SYSTEM_RANGE(0, " + (shop.customers() - 1) + ")");
            statement.execute("CREATE TABLE orders"
                    + " (id INT PRIMARY KEY, customer INT, status VARCHAR(12), quantity INT, total DECIMAL(12, 2))");
            statement.execute("INSERT INTO orders SELECT 2 * x, MOD(x * 7919, " + shop.customers() + "),"
                    + " CASE MOD(x, 7) WHEN 0 THEN 'cancelled' WHEN 1 THEN 'open' ELSE 'shipped' END,"
                    + " 1 + MOD(x, 9), MOD(x * 104729, 50000) * 0.01 FROM SYSTEM_RANGE(0, " + (orders - 1) + ")");
        }
        return shop;
    }

    /** The same shop with a view of a report, which Millrace's connections keep. */
    public Shop keeping(Query report) throws SQLException {
        try (Connection h2 = connect(Side.H2);
                Statement statement = h2.createStatement()) {
            statement.execute("CREATE OR REPLACE VIEW dashboard AS " + report.sql());
        }
        return new Shop(orders, h2Url, ";millrace.materialize=dashboard");
    }

    public String url(Side side) {
        return side.url(h2Url) + (side == Side.MILLRACE ? millraceSettings : "");
    }

    public Connection connect(Side side) throws SQLException {
        return DriverManager.getConnection(url(side));
    }

    int orders() {
        return orders;
    }

    int customers() {
        return Math.max(1, orders / ORDERS_PER_CUSTOMER);
    }

    /** The key of one of the first orders, scattered over the table. They are even, so that inserts fit in between. */
    int orderKey(long number) {
        return 2 * Math.floorMod(number * 1_000_003, orders);
    }

    /** Fetches the result, closes it, and sums its first column. */
    static long checksum(ResultSet result) throws SQLException {
        try (result) {
            long sum = 0;
            while (result.next()) {
                sum += result.getLong(1);
            }
            return sum;
        }
    }
}
