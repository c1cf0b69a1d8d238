package dev.millrace.planner.expression;

import dev.millrace.planner.type.SqlType;

/** A column of a plan. One node defines it and others refer to it; two symbols are equal only if identical. */
public final class Symbol implements Scalar {
    private final int id;
    private final String name;
    private final SqlType type;

    Symbol(int id, String name, SqlType type) {
        this.id = id;
        this.name = name;
        this.type = type;
    }

    /** Unique within a query, and growing in the order of creation. */
    public int id() {
        return id;
    }

    /** For people to read; not unique. */
    public String name() {
        return name;
    }

    @Override
    public SqlType type() {
        return type;
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    // Not the identity hash, so that hashed collections iterate alike in every run.
    @Override
    public int hashCode() {
        return id;
    }

    @Override
    public String toString() {
        return name + "#" + id;
    }
}
