package dev.millrace.driver.cache;

import dev.millrace.driver.h2.value.QueryParameters;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.plan.ForeignScanNode;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.template.Basis;
import dev.millrace.planner.template.Structure;
import java.util.List;
import java.util.stream.Stream;

/** Estimates what plans take on the heap. */
public final class PlanSize {
    /** Rough sizes: of a plan's fixed parts, of one operator, of one call or constant, and of one column of an operator. */
    private static final int PLAN_BYTES = 4096;

    private static final int OPERATOR_BYTES = 512;
    private static final int VALUE_BYTES = 96;
    private static final int COLUMN_BYTES = 48;

    private PlanSize() {}

    public static long bytes(Plan plan) {
        return PLAN_BYTES
                + Plans.find(plan, Plan.class).stream()
                        .mapToLong(PlanSize::ownBytes)
                        .sum();
    }

    static long bytes(Structure structure) {
        return PLAN_BYTES
                + (long) COLUMN_BYTES * structure.size()
                + structure.literals().stream().mapToLong(PlanSize::bytes).sum();
    }

    static long bytes(Basis basis) {
        return PLAN_BYTES
                + basis.examples().stream()
                        .mapToLong(example -> bytes(
                                example instanceof BoundParameter parameter ? parameter.bound() : (Literal) example))
                        .sum();
    }

    static long bytes(QueryParameters parameters) {
        return Stream.concat(parameters.values().stream(), parameters.seen().stream())
                .mapToLong(PlanSize::bytes)
                .sum();
    }

    /** Of a constant, with its value. */
    static long bytes(Literal constant) {
        return VALUE_BYTES + ObjectVector.sizeOf(constant.value());
    }

    private static long ownBytes(Plan node) {
        long bytes = OPERATOR_BYTES + (long) COLUMN_BYTES * node.outputs().size();
        if (node instanceof ValuesNode constants) {
            return bytes
                    + constants.rows().stream()
                            .flatMap(List::stream)
                            .mapToLong(PlanSize::bytes)
                            .sum();
        }
        if (node instanceof ForeignScanNode scan) {
            return bytes
                    + ObjectVector.sizeOf(scan.table().sql())
                    + (long) COLUMN_BYTES * scan.table().columns().size();
        }
        if (node instanceof H2QueryNode query) {
            return bytes + ObjectVector.sizeOf(query.sql()) + bytes(query.source());
        }
        return bytes
                + (long) VALUE_BYTES
                        * node.expressions().stream().mapToInt(Scalars::size).sum();
    }
}
