package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateCall;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.DistinctLimitNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.MarkDistinctNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.RecursiveNode;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.WindowNode;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.type.TypeKind;
import java.util.List;

/** The time, in nanoseconds, that an operator adds to its {@link EngineCosts} if its rows do not fit in memory. */
public final class SpillCosts {
    private static final double NUMBER_BYTES = 8;
    private static final double OBJECT_BYTES = 80;
    /** What a sort or a hash table adds to each row. */
    private static final double INDEX_BYTES = 28;
    /** Arrays grow by doubling. */
    private static final double GROWTH = 1.5;

    /** Encoding, encrypting, writing and reading back. */
    private static final double SPOOLED_NUMBER = 15;

    private static final double SPOOLED_OBJECT = 100;
    /** Rows are spooled as they arrive, again when divided, and as output. */
    private static final double PASSES = 3;
    /** Finding a row's part, and its place in the merge. */
    private static final double REORDERED_ROW = 150;
    /**
     * For an operator that cannot spill, and so sends the query to H2. It exceeds what H2 spends on a row there, but
     * not what a bad join does, so a query that H2 could hardly finish is still tried.
     */
    private static final double REFUSED_ROW = 3000;

    private SpillCosts() {}

    /** Any operator but a join. */
    static double operator(Plan node, double rows, double[] inputRows, Statistics statistics) {
        if (node instanceof RecursiveNode) {
            return fits(rows, node.outputs(), statistics) ? 0 : rows * REFUSED_ROW;
        }
        if (node instanceof WithNode with) {
            return stored(inputRows[0], with.definition().outputs(), statistics);
        }
        if (node instanceof AggregateNode aggregate) {
            return aggregate(aggregate, rows, inputRows[0], statistics);
        }
        if (node instanceof TopNNode || node instanceof DistinctLimitNode) {
            return fits(rows, node.outputs(), statistics) ? 0 : reordering(inputRows[0], node.outputs());
        }
        if (node instanceof WindowNode window && window.partition().isEmpty()) {
            return fits(rows, node.outputs(), statistics) ? 0 : rows * REFUSED_ROW;
        }
        boolean holdsInput = node instanceof WindowNode || node instanceof MarkDistinctNode || node instanceof SortNode;
        return holdsInput ? holding(rows, node.outputs(), statistics) : 0;
    }

    static double join(JoinNode join, double rows, double build, double probe, Statistics statistics) {
        return fits(build, join.build().outputs(), statistics)
                ? 0
                : (reordering(build, join.build().outputs())
                                + reordering(probe, join.probe().outputs()))
                        + rows * spooled(join.outputs());
    }

    /** An operator that holds all its input, as a sort does. */
    public static double holding(double rows, List<Symbol> columns, Statistics statistics) {
        return fits(rows, columns, statistics) ? 0 : reordering(rows, columns);
    }

    /** Rows that are only kept, as a result is. */
    public static double stored(double rows, List<Symbol> columns, Statistics statistics) {
        return fits(rows, columns, statistics) ? 0 : rows * spooled(columns);
    }

    static double aggregate(AggregateNode aggregate, double groups, double input, Statistics statistics) {
        List<Symbol> read = List.copyOf(Scalars.symbols(aggregate.expressions()));
        boolean keepsValues = aggregate.calls().stream().anyMatch(AggregateCall::keepsRows);
        if (fits(groups, aggregate.outputs(), statistics) && (!keepsValues || fits(input, read, statistics))) {
            return 0;
        }
        boolean groupFits =
                !aggregate.isGlobal() && (!keepsValues || fits(input / Math.max(1, groups), read, statistics));
        return groupFits ? reordering(input, read) : input * REFUSED_ROW;
    }

    private static boolean fits(double rows, List<Symbol> columns, Statistics statistics) {
        return rows * (INDEX_BYTES + GROWTH * sum(columns, NUMBER_BYTES, OBJECT_BYTES)) <= statistics.memoryBytes();
    }

    private static double reordering(double rows, List<Symbol> columns) {
        return rows * (REORDERED_ROW + PASSES * spooled(columns));
    }

    private static double spooled(List<Symbol> columns) {
        return sum(columns, SPOOLED_NUMBER, SPOOLED_OBJECT);
    }

    private static double sum(List<Symbol> columns, double perNumber, double perObject) {
        double total = 0;
        for (Symbol column : columns) {
            TypeKind kind = column.type().kind();
            total += kind.isString() || kind == TypeKind.DECFLOAT || kind == TypeKind.OPAQUE ? perObject : perNumber;
        }
        return total;
    }
}
