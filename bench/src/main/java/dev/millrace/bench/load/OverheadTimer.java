package dev.millrace.bench.load;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.measure.Averages;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Times a fast statement through both drivers, in short rounds that take turns so that both meet the same noise. */
public final class OverheadTimer {
    private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Shop shop;
    private final Connection admin;
    private final int rounds;

    /**
     * Medians over the rounds.
     *
     * @param ratio of Millrace's time to H2's in the same round
     * @param agree whether both gave the same results in every round
     */
    public record Overhead(double h2Nanos, double millraceNanos, double ratio, boolean agree) {}

    private record Batch(long nanos, long checksum) {}

    /** @param admin a plain connection to the shop */
    public OverheadTimer(Shop shop, Connection admin, int rounds) throws SQLException {
        this.shop = shop;
        this.admin = admin;
        this.rounds = rounds;
        FastStatement.createTables(admin);
    }

    public Overhead measure(FastStatement kind) throws SQLException {
        List<Connection> opened = new ArrayList<>();
        try {
            Map<Side, FastStatement.Runner> runners = new EnumMap<>(Side.class);
            for (Side side : Side.values()) {
                runners.put(side, kind.prepare(shop, side, () -> {
                    Connection connection = shop.connect(side);
                    opened.add(connection);
                    return connection;
                }));
            }
            return measure(kind, runners);
        } finally {
            for (Connection connection : opened) {
                connection.close();
            }
        }
    }

    private Overhead measure(FastStatement kind, Map<Side, FastStatement.Runner> runners) throws SQLException {
        int count = batchSize(kind, requireNonNull(runners.get(Side.H2)));
        List<Long> h2Nanos = new ArrayList<>();
        List<Long> millraceNanos = new ArrayList<>();
        double[] ratios = new double[rounds];
        boolean agree = true;
        for (int round = 0; round < rounds; round++) {
            Map<Side, Batch> batches = new EnumMap<>(Side.class);
            for (Side side : Side.inTurn(round)) {
                batches.put(side, run(kind, requireNonNull(runners.get(side)), (long) round * count, count));
            }
            Batch h2 = requireNonNull(batches.get(Side.H2));
            Batch millrace = requireNonNull(batches.get(Side.MILLRACE));
            h2Nanos.add(h2.nanos());
            millraceNanos.add(millrace.nanos());
            ratios[round] = (double) millrace.nanos() / h2.nanos();
            agree &= h2.checksum() == millrace.checksum();
        }
        Arrays.sort(ratios);
        return new Overhead(
                Averages.median(h2Nanos) / count, Averages.median(millraceNanos) / count, ratios[rounds / 2], agree);
    }

    /** How many statements H2 runs in about the time of a round. */
    private int batchSize(FastStatement kind, FastStatement.Runner h2) throws SQLException {
        int count = 1;
        // The faster of two, as the first may fill a cache or meet a collection.
        while (Math.min(run(kind, h2, 0, count).nanos(), run(kind, h2, 0, count).nanos()) < ROUND_NANOS * 2 / 3) {
            count *= 2;
        }
        return count;
    }

    private Batch run(FastStatement kind, FastStatement.Runner runner, long first, int count) throws SQLException {
        kind.reset(admin);
        long checksum = 0;
        long start = System.nanoTime();
        for (long number = first; number < first + count; number++) {
            checksum += runner.run(number);
        }
        return new Batch(System.nanoTime() - start, checksum);
    }
}
