package dev.millrace.planner.memo;

import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.TopNNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the first rows in a heap, or just takes them from an input that has the order without being sorted whole. */
final class ImplementTopN extends ImplementationRule {
    ImplementTopN() {
        super(Pattern.of(TopNNode.class), Promise.DIRECT, Location.ENGINE);
    }

    @Override
    void apply(Binding binding, Memo memo) {
        TopNNode top = (TopNNode) binding.operator();
        List<Group> inputs = binding.expression().inputs();
        offer(binding, top, inputs, ImplementOperator.cost(binding.expression(), memo), memo);
        offer(binding, new LimitNode(top.input(), 0, top.count()), inputs, 0, memo);
    }

    @Override
    @Nullable
    List<Required> demandsHere(Implementation implementation, Required required, Memo memo) {
        List<SortKey> keys = ((TopNNode) implementation.logical()).keys();
        if (!required.isMetBy(keys)) {
            return null;
        }
        return List.of(
                implementation.operator() instanceof TopNNode ? Required.IN_ENGINE : Required.ordered(keys, false));
    }
}
