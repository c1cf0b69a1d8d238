package dev.millrace.planner.memo;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.cost.WireCosts;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.sqlgen.RemoteReads;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a table from a server, which tests what it can of the scan's filter before it sends the rows. */
final class ImplementRemoteRead extends ImplementationRule {
    ImplementRemoteRead() {
        super(Pattern.optional(FilterNode.class, Pattern.of(ScanNode.class).once()), Promise.DECISIVE, Location.ENGINE);
    }

    @Override
    boolean isPromising(GroupExpression expression, Goal goal, Memo memo) {
        return memo.statistics().isRemote() && super.isPromising(expression, goal, memo);
    }

    @Override
    void apply(Binding binding, Memo memo) {
        RemoteReads.Division read = RemoteReads.Division.of(binding.plan()).orElseThrow();
        double rows = memo.estimator().rows(read.source());
        int width = read.scan().outputs().size();
        double cost = memo.h2().of(read.source())
                + EngineCosts.transfer(rows, width)
                + WireCosts.rows(rows, width, memo.statistics());
        offer(
                binding,
                FilterNode.of(read.scan(), Lists.concat(read.onServer(), read.inEngine())),
                List.of(),
                cost,
                memo);
        binding.expression().mask(ImplementOperator.class);
    }

    @Override
    @Nullable
    List<Required> demandsHere(Implementation implementation, Required required, Memo memo) {
        ScanNode scan = Plans.find(implementation.operator(), ScanNode.class).get(0);
        return ImplementOperator.delivers(scan, required, memo.statistics()) ? List.of() : null;
    }
}
