package dev.millrace.bench.functions;

import dev.millrace.bench.database.DuckDb;
import dev.millrace.cli.database.ScratchDatabase;
import dev.millrace.cli.measure.Answer;
import dev.millrace.cli.measure.AnswerComparison;
import dev.millrace.cli.measure.Query;
import dev.millrace.cli.measure.QueryTimer;
import dev.millrace.cli.measure.Routing;
import dev.millrace.cli.measure.RunTimes;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Times cases in the engine and in DuckDB. H2 would take far longer than both, so it checks them on a small table. */
public final class FunctionTimer {
    private static final int MOST_CHECKED_ROWS = 2_000;

    private final Connection h2;
    private final Connection millrace;
    private final @Nullable DuckDb peer;
    private final FactTable timed;
    private final FactTable checked;
    private final int warmUps;
    private final int runs;

    /**
     * The times of one case, in nanoseconds for each row.
     *
     * @param peerNanos empty without DuckDB
     * @param difference from H2's answer
     */
    public record Timing(
            FunctionCase subject,
            double nanos,
            OptionalDouble peerNanos,
            Routing routing,
            Optional<String> difference) {
        /** Millrace's time over DuckDB's, or without DuckDB the time itself. */
        public double badness() {
            return nanos / peerNanos.orElse(1);
        }
    }

    public FunctionTimer(ScratchDatabase database, @Nullable DuckDb peer, int rows, int warmUps, int runs) {
        this.h2 = database.h2();
        this.millrace = database.millrace();
        this.peer = peer;
        this.timed = new FactTable("facts", rows);
        this.checked = new FactTable("few_facts", Math.min(rows, MOST_CHECKED_ROWS));
        this.warmUps = warmUps;
        this.runs = runs;
    }

    public void load(List<FunctionCase> cases) throws SQLException, IOException {
        timed.create(h2, cases);
        if (peer != null) {
            peer.mirror(h2);
        }
        checked.create(h2, cases);
    }

    public Timing measure(FunctionCase subject) throws SQLException {
        Optional<String> difference = check(subject);
        Query query = subject.query(timed);
        double nanos = nanosPerRow(millrace, inEngine(query));
        return new Timing(
                subject,
                nanos,
                peer == null
                        ? OptionalDouble.empty()
                        : OptionalDouble.of(nanosPerRow(peer.connection(), query.peerSql())),
                Routing.ofLastQuery(millrace),
                difference);
    }

    private Optional<String> check(FunctionCase subject) throws SQLException {
        Query query = subject.query(checked);
        Answer expected = answer(h2, query.sql());
        Answer actual = answer(millrace, inEngine(query));
        // The last digits of a variance, or of a sum in floating point, depend on the order of the rows.
        boolean approximate = subject.use() == FunctionCase.Use.AGGREGATE
                && expected.columns().equals(actual.columns())
                && expected.columns().get(1).type().equals("DOUBLE PRECISION");
        return approximate
                ? AnswerComparison.differenceInValue(expected, actual, query.sortColumns())
                : AnswerComparison.difference(expected, actual, query.sortColumns());
    }

    private double nanosPerRow(Connection connection, String sql) throws SQLException {
        try (QueryTimer timer = new QueryTimer(connection, 0)) {
            RunTimes times = new RunTimes(0);
            while (times.count() <= warmUps + runs && times.isWorthRepeating()) {
                times.add(timer.run(sql).map(QueryTimer.Run::nanos));
            }
            return times.warm(runs).nanos() / timed.rows();
        }
    }

    private static Answer answer(Connection connection, String sql) throws SQLException {
        try (QueryTimer timer = new QueryTimer(connection, 0)) {
            return timer.run(sql).orElseThrow().answer();
        }
    }

    private static String inEngine(Query query) {
        return query.sql().replaceFirst("SELECT", "SELECT /*+ MILLRACE(engine) */");
    }
}
