package dev.millrace.driver.cache;

import dev.millrace.driver.h2.storage.StoredTable;
import dev.millrace.planner.catalog.BaseTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The page orders of the queries last used. Neither the budget nor the collector may take one away between two pages,
 * so they are held firmly, within a fixed share of the heap.
 */
final class PageOrders {
    private static final int HEAP_SHARE = 64;

    private final Map<TemplateCache.Key, PageOrder> orders = new LinkedHashMap<>(16, 0.75f, true);
    private final long limit;

    PageOrders() {
        this(Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    }

    PageOrders(long limit) {
        this.limit = limit;
    }

    synchronized PageOrder of(TemplateCache.Key key, Map<BaseTable, StoredTable> tables, Supplier<PageOrder> fresh) {
        PageOrder order = orders.get(key);
        if (order == null || !order.fits(tables)) {
            order = fresh.get();
            orders.put(key, order);
        }
        return order;
    }

    /** Drops the least recently used until the rest fit. Of the last, only a huge list of values is too much. */
    synchronized void trim() {
        List<Map.Entry<TemplateCache.Key, PageOrder>> oldestFirst = new ArrayList<>(orders.entrySet());
        Set<TableSample> counted = Collections.newSetFromMap(new IdentityHashMap<>());
        long bytes = 0;
        for (int index = oldestFirst.size() - 1; index >= 0; index--) {
            PageOrder order = oldestFirst.get(index).getValue();
            bytes += order.bytes();
            if (bytes > limit) {
                orders.remove(oldestFirst.get(index).getKey());
            }
            for (TableSample sample : order.samples().samples()) {
                bytes += counted.add(sample) ? sample.bytes() : 0;
            }
        }
    }

    synchronized void removeIf(Predicate<TemplateCache.Key> test) {
        orders.keySet().removeIf(test);
    }
}
