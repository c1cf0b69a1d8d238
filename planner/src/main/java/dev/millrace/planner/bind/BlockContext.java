package dev.millrace.planner.bind;

import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.syntax.Dialect;
import java.util.HashMap;
import java.util.Map;
import net.sf.jsqlparser.statement.select.OrderByElement;
import org.jspecify.annotations.Nullable;

/**
 * The surroundings of a query block.
 *
 * @param ctes the common table expressions in scope
 * @param outer the columns of enclosing blocks, for a subquery in an expression
 * @param reparsedByH2 whether the block is part of a derived table, CTE or view, whose text H2 prints and parses again
 */
record BlockContext(
        Binder binder,
        Vocabulary vocabulary,
        Map<String, Binder.Definition> ctes,
        @Nullable Scope outer,
        boolean reparsedByH2) {
    BlockContext forSubquery(Scope enclosing) {
        return new BlockContext(binder, vocabulary, ctes, enclosing, reparsedByH2);
    }

    BlockContext forDerivedTable() {
        return new BlockContext(binder, vocabulary, ctes, null, true);
    }

    BlockContext withCte(String name, Binder.Definition definition) {
        if (dialect().namesIgnoreCase() && ctes.containsKey(name)) {
            throw QueryUseOptimizerChecker.refuse("two CTEs named " + name + ", which H2 tells apart by letter case");
        }
        Map<String, Binder.Definition> extended = new HashMap<>(ctes);
        extended.put(name, definition);
        return new BlockContext(binder, vocabulary, extended, outer, reparsedByH2);
    }

    String name(String placeholder) {
        return vocabulary.name(placeholder);
    }

    SymbolAllocator symbols() {
        return binder.symbols();
    }

    Dialect dialect() {
        return binder.dialect();
    }

    SortKey sortKey(Symbol symbol, OrderByElement element) {
        OrderByElement.NullOrdering nulls = element.getNullOrdering();
        boolean descending = !element.isAsc();
        return new SortKey(
                symbol,
                descending,
                nulls == null ? dialect().nullsFirst(descending) : nulls == OrderByElement.NullOrdering.NULLS_FIRST);
    }

    CallFactory calls() {
        return binder.calls(reparsedByH2);
    }
}
