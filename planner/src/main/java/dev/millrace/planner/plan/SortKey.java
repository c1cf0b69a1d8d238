package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * One column of an order.
 *
 * @param habitual whether no ORDER BY asks for it, so that H2 may depart from it; the order is the same either way
 */
public record SortKey(Symbol symbol, boolean descending, boolean nullsFirst, boolean habitual) {
    public SortKey(Symbol symbol, boolean descending, boolean nullsFirst) {
        this(symbol, descending, nullsFirst, false);
    }
    /** The order in which H2 hands out groups and distinct rows. */
    public static List<SortKey> ascending(List<Symbol> symbols) {
        return Lists.map(Lists.distinct(symbols), symbol -> new SortKey(symbol, false, true, true));
    }

    public static List<Symbol> symbols(List<SortKey> keys) {
        return Lists.map(keys, SortKey::symbol);
    }

    /** Drops each key whose column an earlier key has already decided. */
    public static List<SortKey> withoutRepeats(List<SortKey> keys) {
        Set<Symbol> seen = new HashSet<>();
        return Lists.filter(keys, key -> seen.add(key.symbol()));
    }

    public SortKey on(Symbol other) {
        return new SortKey(other, descending, nullsFirst, habitual);
    }

    /** What follows the key in an ORDER BY, under any default for NULL. */
    public String explicitDirection() {
        return (descending ? " DESC" : "") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }

    /** The same for people to read, where NULL sorts low unless it says otherwise. */
    public String direction() {
        return (descending ? " DESC" : "")
                + (nullsFirst != descending ? "" : nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SortKey key
                && symbol.equals(key.symbol)
                && descending == key.descending
                && nullsFirst == key.nullsFirst;
    }

    @Override
    public int hashCode() {
        return Objects.hash(symbol, descending, nullsFirst);
    }
}
