package dev.millrace.planner.rule;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Merges nested unions into one, and drops empty branches. */
public final class FlattenUnion implements Rule<UnionNode> {
    @Override
    public Class<UnionNode> root() {
        return UnionNode.class;
    }

    @Override
    public Optional<Plan> apply(UnionNode union, RewriteContext context) {
        if (union.inputs().size() <= 1) {
            return Optional.of(union.inputs().isEmpty() ? ValuesNode.empty(union.outputs()) : union.branch(0));
        }
        List<Plan> inputs = new ArrayList<>();
        List<List<Symbol>> sources = new ArrayList<>();
        for (int input = 0; input < union.inputs().size(); input++) {
            addBranch(union.inputs().get(input), union.sources().get(input), inputs, sources);
        }
        if (Lists.sameElements(inputs, union.inputs())) {
            return Optional.empty();
        }
        return Optional.of(new UnionNode(List.copyOf(inputs), union.outputs(), List.copyOf(sources)));
    }

    private static void addBranch(Plan branch, List<Symbol> columns, List<Plan> inputs, List<List<Symbol>> sources) {
        if (branch instanceof ProjectNode project && project.input().outputs().containsAll(project.expressions())) {
            Map<Symbol, Scalar> renamed = project.assignments();
            addBranch(
                    project.input(),
                    Lists.map(columns, column -> (Symbol) requireNonNull(renamed.get(column))),
                    inputs,
                    sources);
        } else if (branch instanceof UnionNode nested) {
            for (int input = 0; input < nested.inputs().size(); input++) {
                addBranch(nested.inputs().get(input), Lists.map(columns, nested.mapping(input)::get), inputs, sources);
            }
        } else if (!ValuesNode.isEmpty(branch)) {
            inputs.add(branch);
            sources.add(columns);
        }
    }
}
