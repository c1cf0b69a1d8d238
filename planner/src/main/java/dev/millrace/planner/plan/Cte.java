package dev.millrace.planner.plan;

/** Names a result that a {@link WithNode} computes once for several readers: a common table expression or a view. */
public record Cte(int id, String name) {}
