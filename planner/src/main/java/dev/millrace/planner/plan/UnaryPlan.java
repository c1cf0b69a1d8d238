package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Symbol;
import java.util.List;

/** An operator with one input. Unless it says otherwise, it has that input's columns. */
public sealed interface UnaryPlan extends Plan
        permits FilterNode,
                ProjectNode,
                AggregateNode,
                DistinctLimitNode,
                MarkDistinctNode,
                SortNode,
                TopNNode,
                LimitNode,
                WindowNode,
                FetchNode,
                ExchangeNode {
    Plan input();

    Plan withInput(Plan input);

    @Override
    default List<Symbol> outputs() {
        return input().outputs();
    }

    @Override
    default List<Plan> inputs() {
        return List.of(input());
    }

    @Override
    default Plan withInputs(List<Plan> inputs) {
        return withInput(inputs.get(0));
    }
}
