package dev.millrace.planner.plan;

/** Names a result that is computed once for several readers: a common table expression or a view. */
public record Cte(int id, String name, Kind kind) {
    /** What may be done with the result. */
    public enum Kind {
        /** A {@link WithNode}'s, which may be inlined. */
        PLAIN,
        /** A {@link WithNode}'s whose definition is a {@link RecursiveNode}; it is never inlined. */
        RECURSIVE,
        /** The rows that the step of a {@link RecursiveNode} reads. */
        PREVIOUS_ROUND
    }
}
