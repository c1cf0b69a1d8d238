package dev.millrace.bench.load;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Inserts, updates and deletes single orders all over the table, through plain H2 and at a fixed rate of commits. */
public final class SteadyWriter implements AutoCloseable {
    public static final int COMMITS_PER_SECOND = 1000;

    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1) / COMMITS_PER_SECOND;

    private final Shop shop;
    private final Connection connection;
    private final List<PreparedStatement> writes;
    private final SplittableRandom random = new SplittableRandom(1);
    private volatile boolean writing;
    private long commits;
    private long nanos;

    public SteadyWriter(Shop shop) throws SQLException {
        this.shop = shop;
        connection = shop.connect(Side.H2);
        writes = List.of(
                connection.prepareStatement("MERGE INTO orders KEY (id) VALUES (? + 1, 0, 'open', 1, 19.99)"),
                connection.prepareStatement("UPDATE orders SET status = 'shipped', total = total + 1 WHERE id = ?"),
                connection.prepareStatement("DELETE FROM orders WHERE id = ?"));
    }

    /** The rate that it has reached, over all the time in which it wrote. */
    public double commitsPerSecond() {
        return commits * 1e9 / nanos;
    }

    /** Writes on another thread for as long as the work takes. */
    void during(Background.Work work) throws SQLException {
        writing = true;
        Background writer = Background.start(this::write);
        try (writer) {
            try {
                work.run();
            } finally {
                writing = false;
            }
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void write() throws SQLException {
        long start = System.nanoTime();
        long due = start;
        do {
            LockSupport.parkNanos(due - System.nanoTime());
            PreparedStatement write = writes.get(random.nextInt(writes.size()));
            write.setInt(1, shop.orderKey(random.nextInt(shop.orders())));
            // An order that is already gone makes no commit, and another is tried at once.
            if (write.executeUpdate() > 0) {
                commits++;
                due += INTERVAL_NANOS;
            }
        } while (writing);
        nanos += System.nanoTime() - start;
    }
}
