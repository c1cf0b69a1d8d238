package dev.millrace.planner.memo;

import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.sqlgen.SqlGenerator;
import java.util.List;
import java.util.Optional;

/** The rules of the search. Each has one bit in an expression's mask. */
enum MemoRule {
    ENUMERATE_JOINS,
    EAGER_AGGREGATION,
    IMPLEMENT_IN_ENGINE,
    /** The whole group as one query of generated SQL. */
    IMPLEMENT_IN_H2;

    /** H2 tries every order for up to seven tables. With more it guesses, and takes milliseconds to prepare. */
    private static final int MAX_GENERATED_JOINS = 6;

    @SuppressWarnings("EnumOrdinal") // Masks never outlive a search.
    long bit() {
        return 1L << ordinal();
    }

    void apply(GroupExpression expression, Memo memo) {
        SearchOptions options = memo.options();
        if (this == IMPLEMENT_IN_ENGINE) {
            EngineImplementations.add(expression, memo);
        } else if (this == IMPLEMENT_IN_H2 && options.usesH2()) {
            implementInH2(expression.group(), memo);
            expression.group().logical().forEach(other -> other.markApplied(this));
        } else if (this == ENUMERATE_JOINS && options.explores()) {
            JoinEnumeration.enumerate(expression, memo);
        } else if (this == EAGER_AGGREGATION && options.explores() && memo.isEnabled(Cascades.EAGER_AGGREGATION)) {
            EagerAggregation.apply(expression, memo);
        }
    }

    private static void implementInH2(Group group, Memo memo) {
        group.original()
                .filter(plan -> !group.facts().variesByRound()
                        && Plans.find(plan, JoinNode.class).size() <= MAX_GENERATED_JOINS)
                .ifPresent(plan -> {
                    double cost = memo.h2().ofGenerated(plan);
                    if (cost < memo.options().h2CostLimit()) {
                        SqlGenerator.generate(plan)
                                .ifPresent(query -> group.physical()
                                        .add(new Implementation(
                                                List.of(),
                                                cost,
                                                required -> required.equals(Required.IN_H2)
                                                        ? Optional.of(List.of())
                                                        : Optional.empty(),
                                                inputs -> query)));
                    }
                });
    }
}
