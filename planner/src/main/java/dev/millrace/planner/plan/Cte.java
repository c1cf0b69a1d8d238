package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Symbol;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Names a result that is computed once for several readers: a common table expression or a view.
 *
 * @param kept null unless the kind is {@link Kind#KEPT}
 */
public record Cte(int id, String name, Kind kind, @Nullable KeptResult kept, Facts facts) {
    /** What may be done with the result. */
    public enum Kind {
        /** A {@link WithNode}'s, which may be inlined. */
        PLAIN,
        /** A {@link WithNode}'s whose definition is a {@link RecursiveNode}; it is never inlined. */
        RECURSIVE,
        /** The rows that the step of a {@link RecursiveNode} reads. */
        PREVIOUS_ROUND,
        /** A {@link WithNode}'s that other queries read too, so it keeps all its rows and columns, and their order. */
        KEPT,
        /** A {@link WithNode}'s whose readers must all see the very same rows, so it is never inlined. */
        HELD,
        /** Like HELD: the distinct outer values of the rows that reach a subquery. */
        REACHING_KEYS
    }

    /**
     * What readers may assume of the definition's columns.
     *
     * @param uniform those whose equal values are identical
     * @param keys the sets of them on which no two rows agree
     */
    public record Facts(Set<Symbol> nonNull, Set<Symbol> uniform, List<Set<Symbol>> keys) {
        static final Facts NONE = new Facts(Set.of(), Set.of());

        public Facts(Set<Symbol> nonNull, Set<Symbol> uniform) {
            this(nonNull, uniform, List.of());
        }
    }

    public Cte(int id, String name, Kind kind) {
        this(id, name, kind, null, Facts.NONE);
    }

    public Cte(int id, KeptResult kept) {
        this(id, kept.name(), Kind.KEPT, kept, Facts.NONE);
    }

    public boolean isKept() {
        return kind == Kind.KEPT;
    }

    // The id is unique within a query, and much quicker to compare than a kept result.
    @Override
    public boolean equals(Object other) {
        return other instanceof Cte cte && id == cte.id;
    }

    @Override
    public int hashCode() {
        return id;
    }
}
