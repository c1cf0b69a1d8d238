package dev.millrace.planner.memo;

/** A rule of the search. It is listed in {@link Rules}, and applied at most once to each expression that it matches. */
abstract sealed class MemoRule permits TransformationRule, ImplementationRule {
    private final Pattern pattern;
    private final Promise promise;

    /** When a rule gets its turn in a group, soonest first. What is found early bounds the cost of all that follows. */
    enum Promise {
        /** It may decide how an expression runs, and mask the other rules. */
        DECISIVE,
        /** It gives a complete plan, and so a bound. */
        DIRECT,
        /** It adds one expression that is apt to win. */
        LIKELY,
        /** It adds expressions most of which lose. */
        POSSIBLE,
        /** It should come when the bound is final. */
        LAST
    }

    MemoRule(Pattern pattern, Promise promise) {
        this.pattern = pattern;
        this.promise = promise;
    }

    final String name() {
        return getClass().getSimpleName();
    }

    final Pattern pattern() {
        return pattern;
    }

    final Promise promise() {
        return promise;
    }

    /** Whether users can switch it off by its name, and are told when it has added something. */
    boolean isOptional() {
        return false;
    }

    /** Whether it takes part in such a search. */
    abstract boolean takesPart(SearchOptions options);

    /** Whether it can help this goal. If not, the expression's mask stays as it is, and another goal may apply it. */
    abstract boolean isPromising(GroupExpression expression, Goal goal, Memo memo);

    /** Adds what it makes of one match to that match's group. */
    abstract void apply(Binding binding, Memo memo);
}
