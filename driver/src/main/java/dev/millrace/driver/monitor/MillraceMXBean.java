package dev.millrace.driver.monitor;

import java.util.Map;

/** What JMX shows as {@code dev.millrace:type=Millrace}. The counts cover all connections since the driver was loaded. */
public interface MillraceMXBean {
    /** Queries that ran in H2 as they were written. */
    long getQueriesInH2();

    long getQueriesRewritten();

    long getQueriesInEngine();

    long getQueriesHybrid();

    /** For each reason, how many queries ran in H2 because of it. */
    Map<String, Long> getFallbacks();

    /** What the column store holds. */
    long getStoreBytes();

    /** What running queries hold. */
    long getReservedBytes();

    /** The setting {@code memory}. */
    long getBudgetBytes();
}
