package dev.millrace.planner.expression;

/** How the engine computes one call, from the cheapest way to the dearest. */
public enum Tier {
    /** An operator on longs, which a generated loop may do in passing. */
    INLINE,
    /** A kernel on numbers or dates. */
    KERNEL,
    /** A kernel on text. */
    TEXT,
    /** A kernel that makes objects, such as a regular expression's. */
    OBJECTS,
    /** H2's evaluator, once for each distinct combination of arguments while those repeat. */
    H2
}
