package dev.millrace.bench.load;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.measure.Answer;
import dev.millrace.cli.measure.Routing;
import dev.millrace.planner.type.ReasonCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Adds up each side's time for a query from its first call on, so that planning, loading and wrong routes all count. */
public final class LossTimer {
    public static final int TIMEOUT_SECONDS = 10;

    private static final String SETTINGS = ";QUERY_TIMEOUT=" + TIMEOUT_SECONDS * 1000;
    private static final String TINY_TABLES = """
            CREATE TABLE a (id INT PRIMARY KEY, g INT) AS SELECT x, MOD(x, 7) FROM SYSTEM_RANGE(1, 60);
            CREATE TABLE b (id INT PRIMARY KEY, g INT) AS SELECT x, x FROM SYSTEM_RANGE(1, 60)""";

    /** Between them they use the parser, the optimizer and the main operators. */
    private static final List<QuickQuery> WARM_UP =
            List.of(QuickQuery.LARGEST_OF_AN_HOUR, QuickQuery.ACCOUNTS_WITHOUT_ORDERS, QuickQuery.LINES_OF_A_DAY);

    private final WebShop shop;
    private final String url;
    private final Limits limits;

    /** A query ends after so many calls, or when one side has spent so much time on it. */
    public record Limits(int calls, Duration time) {}

    /**
     * The totals of one query.
     *
     * @param stopped whether the time-out ended a call, whose answer is then unchecked
     * @param routing of the last call
     * @param difference the first one
     */
    public record Loss(
            int calls,
            long h2Nanos,
            long millraceNanos,
            boolean stopped,
            Routing routing,
            Optional<String> difference) {
        private static final Loss NONE =
                new Loss(0, 0, 0, false, new Routing("", "", ReasonCode.CHEAP), Optional.empty());

        public double ratio() {
            return (double) millraceNanos / h2Nanos;
        }

        private Loss plus(Loss later) {
            return new Loss(
                    calls + later.calls,
                    h2Nanos + later.h2Nanos,
                    millraceNanos + later.millraceNanos,
                    stopped || later.stopped,
                    later.routing,
                    difference.or(later::difference));
        }
    }

    /** @param h2 to a database that holds the shop */
    public LossTimer(WebShop shop, Connection h2, Limits limits) throws SQLException {
        this.shop = shop;
        this.url = h2.getMetaData().getURL();
        this.limits = limits;
    }

    /** Loads and compiles Millrace's code, which an application pays for once and not for each query. */
    public void warmUp() throws SQLException {
        for (String mode : List.of("engine", "auto")) {
            try (CallRunner runner = new CallRunner(url, SETTINGS, false)) {
                runner.execute(Side.MILLRACE, "SET MILLRACE mode = " + mode);
                for (QuickQuery query : WARM_UP) {
                    repeat(number -> timeCall(runner, query, number));
                }
            }
        }
    }

    /** On new connections. */
    public Loss measure(QuickQuery query) throws SQLException {
        if (query.setting() == QuickQuery.Setting.NEW_DATABASE) {
            return repeat(number -> {
                try (CallRunner runner = new CallRunner("jdbc:h2:mem:" + UUID.randomUUID(), SETTINGS, false)) {
                    runner.execute(Side.H2, TINY_TABLES);
                    return timeCall(runner, query, number);
                }
            });
        }
        try (CallRunner runner = new CallRunner(url, SETTINGS, query.setting() == QuickQuery.Setting.LAZY)) {
            return repeat(number -> timeCall(runner, query, number));
        }
    }

    private interface TimedCall {
        Loss time(int number) throws SQLException;
    }

    private Loss repeat(TimedCall call) throws SQLException {
        Loss total = Loss.NONE;
        do {
            total = total.plus(call.time(total.calls()));
        } while (total.calls() < limits.calls()
                && Math.max(total.h2Nanos(), total.millraceNanos())
                        < limits.time().toNanos());
        return total;
    }

    private Loss timeCall(CallRunner runner, QuickQuery query, int number) throws SQLException {
        Call call = query.call(shop, number);
        runner.prepare(call);
        Map<Side, CallRunner.Run> runs = new EnumMap<>(Side.class);
        for (Side side : Side.inTurn(number)) {
            runs.put(side, runner.run(side, call));
        }
        CallRunner.Run h2 = requireNonNull(runs.get(Side.H2));
        CallRunner.Run millrace = requireNonNull(runs.get(Side.MILLRACE));
        Optional<Answer> expected = h2.answer();
        Optional<Answer> actual = millrace.answer();
        boolean stopped = expected.isEmpty() || actual.isEmpty();
        Optional<String> difference =
                stopped ? Optional.empty() : runner.difference(call, expected.get(), actual.get());
        return new Loss(
                1,
                h2.nanos(),
                millrace.nanos(),
                stopped,
                runner.lastRouting(),
                difference.map(text -> "call " + (number + 1) + ": " + text));
    }
}
