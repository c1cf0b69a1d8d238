package dev.millrace.bench.load;

import dev.millrace.cli.measure.Answer;
import dev.millrace.cli.measure.AnswerComparison;
import dev.millrace.cli.measure.Averages;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.measure.Routing;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;

/** Times one report in quiet spells and in spells of writing, which take turns. */
public final class ReportUnderWrites {
    private static final int ROUNDS = 3;

    private final Shop shop;
    private final SteadyWriter writer;
    private final Query report;
    private final long spellNanos;

    /**
     * The median times.
     *
     * @param routes those that the runs took
     */
    public record Times(double quietNanos, double busyNanos, Set<String> routes) {}

    public ReportUnderWrites(Shop shop, SteadyWriter writer, Query report, Duration spell) {
        this.shop = shop;
        this.writer = writer;
        this.report = report;
        this.spellNanos = spell.toNanos();
    }

    /** Runs the report under writes for some spells. The compiler needs thousands of calls of a short one. */
    public void warmUp(int spells) throws SQLException {
        try (Connection connection = shop.connect(Side.MILLRACE);
                PreparedStatement statement = connection.prepareStatement(report.sql())) {
            Runs runs = new Runs(Side.MILLRACE, statement);
            for (int spell = 0; spell < spells; spell++) {
                writer.during(() -> runs.add(Duration.ZERO));
            }
        }
    }

    /** Times the report through one driver, with a pause before each run in which commits pile up. */
    public Times measure(Side side, Duration pause) throws SQLException {
        try (Connection connection = shop.connect(side);
                PreparedStatement statement = connection.prepareStatement(report.sql())) {
            Runs warmUp = new Runs(side, statement);
            if (side == Side.MILLRACE) {
                writer.during(() -> warmUp.add(Duration.ZERO));
            }
            Runs quiet = new Runs(side, statement);
            Runs busy = new Runs(side, statement);
            for (int round = 0; round < ROUNDS; round++) {
                quiet.add(pause);
                writer.during(() -> busy.add(pause));
            }
            busy.routes.addAll(quiet.routes);
            return new Times(Averages.median(quiet.nanos), Averages.median(busy.nanos), busy.routes);
        }
    }

    /** How Millrace's answer differs from H2's, now that the writes have ended. */
    public Optional<String> difference() throws SQLException {
        return AnswerComparison.difference(answer(Side.H2), answer(Side.MILLRACE), report.sortColumns());
    }

    private Answer answer(Side side) throws SQLException {
        try (Connection connection = shop.connect(side);
                Statement statement = connection.createStatement()) {
            return Answer.read(statement.executeQuery(report.sql()));
        }
    }

    /** The runs under one condition. */
    private final class Runs {
        final List<Long> nanos = new ArrayList<>();
        final Set<String> routes = new TreeSet<>();
        private final Side side;
        private final PreparedStatement statement;

        Runs(Side side, PreparedStatement statement) {
            this.side = side;
            this.statement = statement;
        }

        /** One spell, and at least one run. */
        void add(Duration pause) throws SQLException {
            long end = System.nanoTime() + spellNanos;
            do {
                LockSupport.parkNanos(pause.toNanos());
                long start = System.nanoTime();
                try (ResultSet result = statement.executeQuery()) {
                    Answer.read(result);
                }
                nanos.add(System.nanoTime() - start);
                routes.add(
                        side == Side.H2
                                ? "h2"
                                : Routing.ofLastQuery(statement.getConnection()).route());
            } while (System.nanoTime() - end < 0);
        }
    }
}
