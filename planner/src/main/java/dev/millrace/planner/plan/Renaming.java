package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/** A replacement of symbols by others. */
public interface Renaming {
    Symbol symbol(Symbol original);

    default List<Symbol> symbols(List<Symbol> originals) {
        return Lists.map(originals, this::symbol);
    }

    default Scalar scalar(Scalar original) {
        return Scalars.rewrite(original, part -> part instanceof Symbol symbol ? symbol(symbol) : part);
    }

    default List<SortKey> sortKeys(List<SortKey> originals) {
        return Lists.map(originals, key -> key.on(symbol(key.symbol())));
    }
}
