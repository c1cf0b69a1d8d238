package dev.millrace.planner.expression;

import dev.millrace.planner.type.SqlType;

/** A deterministic expression over the columns of one row. Subqueries are plan nodes, never part of a scalar. */
public sealed interface Scalar permits Symbol, Literal, BoundParameter, Slot, Call {
    SqlType type();
}
