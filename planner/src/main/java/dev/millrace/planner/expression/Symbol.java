package dev.millrace.planner.expression;

import dev.millrace.planner.type.SqlType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A column of a plan. One node defines it and others refer to it; two symbols are equal only if identical. */
public final class Symbol implements Scalar {
    private final int id;
    private final String name;
    private final SqlType type;
    private @Nullable String alias;
    private @Nullable String qualifier;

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

    /** The first name that the query gives it, such as an aggregate's alias; else {@link #name}. Only EXPLAIN reads it. */
    public String alias() {
        return alias == null ? name : alias;
    }

    /** Whether the query gives it a name. */
    public boolean hasAlias() {
        return alias != null;
    }

    /** For a column of a CTE or view, what its FROM clause calls that. Only EXPLAIN reads it. */
    public Optional<String> qualifier() {
        return Optional.ofNullable(qualifier);
    }

    public void qualifyBy(String exposedName) {
        qualifier = exposedName;
    }

    /** Takes over what the query calls another symbol, whose values this one has. */
    public void inheritNames(Symbol source) {
        alias = source.alias;
        qualifier = source.qualifier;
    }

    /** For the binder, which makes an aggregate's symbol before it knows that a select item consists of it. */
    public void offerAlias(String offered) {
        alias = alias == null ? offered : alias;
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
