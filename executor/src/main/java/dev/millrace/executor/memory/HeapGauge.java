package dev.millrace.executor.memory;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;

/** Reads how much of the heap was free after the last collection. */
public final class HeapGauge {
    private static final List<MemoryPoolMXBean> POOLS = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .toList();

    private HeapGauge() {}

    public static long freeAfterLastCollection() {
        long used = 0;
        for (MemoryPoolMXBean pool : POOLS) {
            // New objects fill eden, or a collector's only space, between collections. The other spaces change only
            // in a collection, and their figure from the last one of their own can be far out of date.
            boolean allocatedInto = POOLS.size() == 1
                    || pool.getName().contains("Eden")
                    || pool.getName().contains("Young");
            MemoryUsage usage = allocatedInto ? pool.getCollectionUsage() : pool.getUsage();
            used += usage == null ? 0 : usage.getUsed();
        }
        return Math.max(0, Runtime.getRuntime().maxMemory() - used);
    }
}
