package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinCondition;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.UnaryPlan;
import dev.millrace.planner.plan.WithNode;

/** The time, in nanoseconds, that the engine's operators take. The weights assume two cores, whatever there are. */
public final class EngineCosts {
    /** Pinning a snapshot, validating the store, setting up operators and building a result. */
    public static final double START_UP = 150_000;

    /** A loaded column serves later queries too, so one query is charged only this share of the loading. */
    private static final double LOAD_SHARE = 0.1;

    private static final double LOAD_ROW = 25;
    private static final double LOAD_VALUE = 15;
    private static final double SCAN_VALUE = 0.2;
    private static final double KERNEL = 0.5;
    private static final double STRING_TEST = 8;
    private static final double H2_EVALUATOR = 50;
    private static final double COPY_VALUE = 1.5;
    private static final double HASH_INSERT = 8;
    private static final double HASH_PROBE = 2;
    private static final double JOINED_ROW = 3;
    private static final double GROUP = 20;
    private static final double COMPARISON = 5;
    private static final double RESULT_VALUE = 2;
    /** A hash table with up to this many entries stays in the processor's cache. */
    private static final double CACHED_ENTRIES = 30_000;

    private EngineCosts() {}

    /**
     * The cost of one operator without its inputs.
     *
     * @param inputRows for each input
     */
    public static double operator(Plan node, double rows, double[] inputRows, Statistics statistics) {
        if (node instanceof ScanNode scan) {
            return rows * SCAN_VALUE * Math.max(1, scan.outputs().size())
                    + LOAD_SHARE * rows * loading(scan, statistics);
        }
        if (node instanceof JoinNode join) {
            return join(join, rows, inputRows[0], inputRows[1]);
        }
        if (node instanceof WithNode with) {
            return inputRows[0] * COPY_VALUE * with.definition().outputs().size();
        }
        if (!(node instanceof UnaryPlan unary)) {
            return rows * SCAN_VALUE * node.outputs().size();
        }
        double input = inputRows[0];
        if (node instanceof FilterNode || node instanceof ProjectNode) {
            return input
                    * node.expressions().stream()
                            .mapToDouble(EngineCosts::expression)
                            .sum();
        }
        if (node instanceof AggregateNode aggregate) {
            double grouping =
                    aggregate.isGlobal() ? 0 : (HASH_PROBE + aggregate.keys().size()) * cachePenalty(rows);
            return input * (grouping + KERNEL * aggregate.calls().size()) + rows * GROUP;
        }
        if (node instanceof SortNode) {
            return sort(input, unary.outputs().size());
        }
        if (node instanceof TopNNode) {
            return input * COPY_VALUE + sort(rows, unary.outputs().size());
        }
        return node instanceof LimitNode ? rows * COPY_VALUE : input * HASH_INSERT * cachePenalty(input);
    }

    public static double sort(double rows, int width) {
        return rows * (COMPARISON * Math.log(rows + 1) + COPY_VALUE * width);
    }

    /** Collecting the rows of the result. */
    public static double result(double rows, int width) {
        return START_UP + rows * width * RESULT_VALUE;
    }

    private static double loading(ScanNode scan, Statistics statistics) {
        double total = 0;
        double most = 0;
        for (int column : scan.columns()) {
            double share = statistics.unloadedShare(scan.table(), column);
            total += share;
            most = Math.max(most, share);
        }
        return LOAD_ROW * most + LOAD_VALUE * total;
    }

    private static double join(JoinNode join, double rows, double left, double right) {
        JoinCondition condition = JoinCondition.of(join);
        double build = join.method().buildsLeft() ? left : right;
        double probe = join.method().buildsLeft() ? right : left;
        double perKey = 0.5 + 0.5 * condition.keys().size();
        double pairs = condition.keys().isEmpty() ? left * right : Math.max(rows, Math.min(left, right));
        double residual = condition.residual().stream()
                .mapToDouble(EngineCosts::expression)
                .sum();
        double cost = build
                        * (HASH_INSERT * perKey * cachePenalty(build)
                                + COPY_VALUE * join.build().outputs().size())
                + probe * HASH_PROBE * perKey * cachePenalty(build)
                + rows * JOINED_ROW;
        return residual > 0 ? cost + pairs * (JOINED_ROW + residual) : cost;
    }

    private static double cachePenalty(double entries) {
        return 1 + Math.max(0, Math.log(entries / CACHED_ENTRIES));
    }

    private static double expression(Scalar scalar) {
        if (!(scalar instanceof Call call)) {
            return 0;
        }
        double own = switch (call.operation()) {
            case OTHER, CAST, DIVIDE -> H2_EVALUATOR;
            case LIKE, SUBSTRING -> STRING_TEST;
            default -> KERNEL;
        };
        for (Scalar argument : call.arguments()) {
            own += expression(argument);
        }
        return own;
    }
}
