package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an aggregate takes beside its first argument.
 *
 * @param second the x of a regression, or the condition of ARRAY_AGG's FILTER; rows in which it is NULL are left out
 * @param order of the values within a group; for a percentile and for MODE, by the argument itself
 * @param separator LISTAGG's; empty for all others
 * @param fraction a percentile's, with the scale in which it was written; zero for all others
 */
public record AggregateClauses(@Nullable Symbol second, List<SortKey> order, String separator, BigDecimal fraction) {
    public static final AggregateClauses NONE = separatedBy("");

    public static AggregateClauses separatedBy(String separator) {
        return new AggregateClauses(null, List.of(), separator, BigDecimal.ZERO);
    }

    List<Symbol> symbols() {
        return second == null ? SortKey.symbols(order) : Lists.append(SortKey.symbols(order), second);
    }

    AggregateClauses renamed(Renaming renaming) {
        return new AggregateClauses(
                second == null ? null : renaming.symbol(second), renaming.sortKeys(order), separator, fraction);
    }
}
