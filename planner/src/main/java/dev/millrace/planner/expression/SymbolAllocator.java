package dev.millrace.planner.expression;

import dev.millrace.planner.type.SqlType;

/** Hands out the symbols and other identifiers of one query. */
public final class SymbolAllocator {
    private int next;

    public Symbol create(String name, SqlType type) {
        return new Symbol(nextId(), name, type);
    }

    public Symbol copy(Symbol symbol) {
        Symbol copy = create(symbol.name(), symbol.type());
        copy.inheritNames(symbol);
        return copy;
    }

    public int nextId() {
        return next++;
    }
}
