package dev.millrace.planner.memo;

import java.util.function.BiConsumer;

/** The rules of the search, in the order in which they are tried. Each has one bit in an expression's mask. */
enum MemoRule {
    ENUMERATE_JOINS(JoinEnumeration::enumerate),
    IMPLEMENT_IN_ENGINE(EngineImplementations::add);

    @SuppressWarnings("ImmutableEnumChecker") // The actions are static methods.
    private final BiConsumer<GroupExpression, Memo> action;

    MemoRule(BiConsumer<GroupExpression, Memo> action) {
        this.action = action;
    }

    @SuppressWarnings("EnumOrdinal") // Masks never outlive a search.
    long bit() {
        return 1L << ordinal();
    }

    void apply(GroupExpression expression, Memo memo) {
        action.accept(expression, memo);
    }
}
