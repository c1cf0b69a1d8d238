package dev.millrace.planner.bind;

import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A plan under construction, to which binding an expression may add subqueries and computed columns. */
final class PlanBuilder {
    private final SymbolAllocator symbols;
    private final Map<Scalar, Symbol> computed = new HashMap<>();
    private final Map<Symbol, Scalar> pending = new LinkedHashMap<>();
    private Plan plan;

    PlanBuilder(Plan plan, SymbolAllocator symbols) {
        this.plan = plan;
        this.symbols = symbols;
    }

    Plan build() {
        plan = ProjectNode.extending(plan, pending);
        pending.clear();
        return plan;
    }

    void add(UnaryOperator<Plan> operator) {
        plan = operator.apply(build());
    }

    void addSubqueries(List<ApplyNode> subqueries) {
        subqueries.forEach(apply -> add(apply::withInput));
    }

    void filter(Scalar predicate) {
        add(input -> FilterNode.of(input, List.of(predicate)));
    }

    /** A column of the plan that holds the value. The value may read only the plan's columns and outer references. */
    Symbol column(Scalar value, String name) {
        if (value instanceof Symbol symbol && plan.outputs().contains(symbol)) {
            return symbol;
        }
        return computed.computeIfAbsent(value, added -> {
            Symbol symbol = symbols.create(name, value.type());
            pending.put(symbol, value);
            return symbol;
        });
    }
}
