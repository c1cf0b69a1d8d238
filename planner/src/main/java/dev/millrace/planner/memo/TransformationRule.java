package dev.millrace.planner.memo;

/** Adds logical expressions to a group, most often through {@link Memo#addAlternative}. They may well be dearer. */
abstract non-sealed class TransformationRule extends MemoRule {
    TransformationRule(Pattern pattern, Promise promise) {
        super(pattern, promise);
    }

    @Override
    boolean takesPart(SearchOptions options) {
        return options.explores();
    }

    /** H2 plans what it is sent by itself. */
    @Override
    final boolean isPromising(GroupExpression expression, Goal goal, Memo memo) {
        return goal.required().location() != Location.H2;
    }
}
