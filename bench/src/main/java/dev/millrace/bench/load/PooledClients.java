package dev.millrace.bench.load;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.millrace.cli.measure.Answer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/**
 * Clients that share a HikariCP pool, take a connection from it for each statement, and never pause.
 */
public final class PooledClients {
    public static final int CONNECTIONS = 32;
    public static final int REPORTERS = 8;

    public static final int LOOK_UPS_PER_REPORT = 1000;

    private final Shop shop;

    /** Who runs what. */
    public enum Roles {
        /** Each client runs a report and then look-ups, over and over. */
        SHARED(1),
        /** Some clients run only reports and the others only look-ups, which therefore gain nothing from faster reports. */
        SPLIT(2);

        private final int rounds;

        Roles(int rounds) {
            this.rounds = rounds;
        }
    }

    /** Statements per second. */
    public record Throughput(double reports, double lookUps) {}

    /** What the clients of one driver have done. */
    private static final class Tally {
        final LongAdder reports = new LongAdder();
        final LongAdder lookUps = new LongAdder();
        long nanos;
    }

    public PooledClients(Shop shop) {
        this.shop = shop;
    }

    /** The drivers take turns, each for a spell at a time. */
    public Map<Side, Throughput> measure(Roles roles, Duration spell) throws SQLException {
        try (HikariDataSource h2 = pool(Side.H2);
                HikariDataSource millrace = pool(Side.MILLRACE)) {
            Map<Side, HikariDataSource> pools = Map.of(Side.H2, h2, Side.MILLRACE, millrace);
            Map<Side, Tally> tallies = Map.of(Side.H2, new Tally(), Side.MILLRACE, new Tally());
            // With every core taken, the JIT would get too little time to compile the look-ups.
            for (Side side : Side.values()) {
                long end = System.nanoTime() + spell.toNanos() / 3;
                lookUp(requireNonNull(pools.get(side)), 0, done -> System.nanoTime() - end < 0);
            }
            for (int round = 0; round < roles.rounds; round++) {
                for (Side side : Side.inTurn(round)) {
                    HikariDataSource pool = requireNonNull(pools.get(side));
                    Tally tally = requireNonNull(tallies.get(side));
                    long start = System.nanoTime();
                    long end = start + spell.toNanos();
                    for (Background client :
                            roles == Roles.SHARED ? startShared(pool, end, tally) : startSplit(pool, end, tally)) {
                        client.close();
                    }
                    tally.nanos += System.nanoTime() - start;
                }
            }
            Map<Side, Throughput> results = new EnumMap<>(Side.class);
            tallies.forEach((side, tally) -> results.put(
                    side,
                    new Throughput(tally.reports.sum() * 1e9 / tally.nanos, tally.lookUps.sum() * 1e9 / tally.nanos)));
            return results;
        }
    }

    /** The look-ups go on until the last report has ended, so that no report has the cores to itself. */
    private List<Background> startSplit(HikariDataSource pool, long end, Tally tally) {
        CountDownLatch reporting = new CountDownLatch(REPORTERS);
        List<Background> clients = new ArrayList<>();
        while (clients.size() < REPORTERS) {
            clients.add(Background.start(() -> {
                try {
                    do {
                        report(pool, tally);
                    } while (System.nanoTime() - end < 0);
                } finally {
                    reporting.countDown();
                }
            }));
        }
        while (clients.size() < CONNECTIONS) {
            int client = clients.size();
            clients.add(Background.start(
                    () -> tally.lookUps.add(lookUp(pool, client, done -> reporting.getCount() > 0))));
        }
        return clients;
    }

    private List<Background> startShared(HikariDataSource pool, long end, Tally tally) {
        return IntStream.range(0, CONNECTIONS)
                .mapToObj(client -> Background.start(() -> {
                    do {
                        report(pool, tally);
                        tally.lookUps.add(lookUp(pool, client, done -> done < LOOK_UPS_PER_REPORT));
                    } while (System.nanoTime() - end < 0);
                }))
                .toList();
    }

    private static void report(HikariDataSource pool, Tally tally) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(Shop.TOTALS.sql())) {
            Answer.read(statement.executeQuery());
        }
        tally.reports.increment();
    }

    private long lookUp(HikariDataSource pool, int client, LongPredicate goOnAfter) throws SQLException {
        long firstOrder = (long) client * shop.orders() / CONNECTIONS;
        long done = 0;
        do {
            try (Connection connection = pool.getConnection();
                    PreparedStatement statement = connection.prepareStatement(Shop.LOOK_UP)) {
                statement.setInt(1, shop.orderKey(firstOrder + done++));
                Shop.checksum(statement.executeQuery());
            }
        } while (goOnAfter.test(done));
        return done;
    }

    private HikariDataSource pool(Side side) throws SQLException {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(shop.url(side));
        config.setMaximumPoolSize(CONNECTIONS);
        HikariDataSource pool = new HikariDataSource(config);
        // The pool would otherwise still be filling itself during the first spell.
        List<Connection> all = new ArrayList<>();
        while (all.size() < CONNECTIONS) {
            all.add(pool.getConnection());
        }
        for (Connection connection : all) {
            connection.close();
        }
        return pool;
    }
}
