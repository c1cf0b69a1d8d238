package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Scalar;
import java.util.List;

/** An operator without inputs. */
public sealed interface LeafPlan extends Plan
        permits ScanNode, ForeignScanNode, ValuesNode, RangeNode, CteScanNode, H2QueryNode, GroupReference {
    @Override
    default List<Plan> inputs() {
        return List.of();
    }

    @Override
    default Plan withInputs(List<Plan> inputs) {
        return this;
    }

    @Override
    default List<Scalar> expressions() {
        return List.of();
    }
}
