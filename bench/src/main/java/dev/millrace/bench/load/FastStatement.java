package dev.millrace.bench.load;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.LongUnaryOperator;

/** The kinds of statement that H2 runs in microseconds, where anything that Millrace adds would show. */
public enum FastStatement {
    PREPARED_LOOK_UP("prepared key look-up"),
    LITERAL_LOOK_UP("look-up with new literals"),
    INSERT("insert"),
    UPDATE("update"),
    SMALL_JOIN("small join"),
    SMALL_SCAN("small scan"),
    REPEATED_AGGREGATE("repeated aggregate"),
    CONNECTION_PER_LOOK_UP("connect, look up, close"),
    CONNECTION_PER_AGGREGATE("connect, aggregate, close");

    private static final int SCANNED_ROWS = 200;
    private static final int JOINED_ROWS = 10;

    private final String label;

    /** Runs the statement with values that follow from a number, and returns a checksum of the outcome. */
    interface Runner {
        long run(long number) throws SQLException;
    }

    /** Opens a connection that is closed, with its statements, when the timing is over. */
    interface Connections {
        Connection open() throws SQLException;
    }

    FastStatement(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** Adds the tables that the shop lacks. */
    static void createTables(Connection h2) throws SQLException {
        try (Statement statement = h2.createStatement()) {
            statement.execute("CREATE TABLE event (id BIGINT PRIMARY KEY, note VARCHAR(20))");
            statement.execute("CREATE TABLE product (id INT PRIMARY KEY, price INT)"
                    + " AS SELECT x, MOD(x * 37, 100) FROM SYSTEM_RANGE(1, " + SCANNED_ROWS + ")");
        }
    }

    /** Lets the same numbers be run again. */
    void reset(Connection h2) throws SQLException {
        if (this == INSERT) {
            try (Statement statement = h2.createStatement()) {
                statement.execute("TRUNCATE TABLE event");
            }
        }
    }

    /** The kinds that connect for each statement hold no connection meanwhile, which is the costly case. */
    Runner prepare(Shop shop, Side side, Connections connections) throws SQLException {
        return switch (this) {
            case PREPARED_LOOK_UP -> query(connections.open(), Shop.LOOK_UP, shop::orderKey);
            case LITERAL_LOOK_UP -> {
                Statement statement = connections.open().createStatement();
                yield number -> Shop.checksum(
                        statement.executeQuery("SELECT quantity FROM orders WHERE id = " + shop.orderKey(number)));
            }
            case INSERT -> update(connections.open(), "INSERT INTO event VALUES (?, 'seen')", number -> number);
            case UPDATE ->
                update(connections.open(), "UPDATE orders SET total = total + 1 WHERE id = ?", shop::orderKey);
            case SMALL_JOIN ->
                query(
                        connections.open(),
                        "SELECT o.quantity, c.name FROM orders o JOIN customer c ON c.id = o.customer"
                                + " WHERE o.id >= ?1 AND o.id < ?1 + " + 2 * JOINED_ROWS,
                        shop::orderKey);
            case SMALL_SCAN ->
                query(connections.open(), "SELECT id FROM product WHERE price = ?", number -> number % 100);
            case REPEATED_AGGREGATE -> {
                PreparedStatement statement = connections.open().prepareStatement("SELECT SUM(quantity) FROM orders");
                yield number -> Shop.checksum(statement.executeQuery());
            }
            case CONNECTION_PER_LOOK_UP -> connecting(shop, side, Shop.LOOK_UP, shop::orderKey);
            case CONNECTION_PER_AGGREGATE ->
                connecting(shop, side, "SELECT COUNT(*) FROM customer WHERE id <> ? GROUP BY region", number -> number);
        };
    }

    private static Runner connecting(Shop shop, Side side, String sql, LongUnaryOperator value) {
        return number -> {
            try (Connection brief = shop.connect(side)) {
                return query(brief, sql, value).run(number);
            }
        };
    }

    private static Runner query(Connection connection, String sql, LongUnaryOperator value) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        return number -> {
            statement.setInt(1, (int) value.applyAsLong(number));
            return Shop.checksum(statement.executeQuery());
        };
    }

    private static Runner update(Connection connection, String sql, LongUnaryOperator value) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        return number -> {
            statement.setLong(1, value.applyAsLong(number));
            return statement.executeUpdate();
        };
    }
}
