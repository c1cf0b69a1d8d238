package dev.millrace.driver.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * Java 17 remembers for good the last record whose equals, hashCode or toString it linked (JDK-8078641), and so keeps
 * that record's class loader alive. Later versions hold it softly.
 */
final class RecordMethodCache {
    private static final boolean MAY_LEAK = Runtime.version().feature() == 17
            && RecordMethodCache.class.getClassLoader() != ClassLoader.getSystemClassLoader();

    private RecordMethodCache() {}

    /** Links the three methods for a class of the JDK, which takes the place of Millrace's. */
    static void displace() {
        if (!MAY_LEAK) {
            return;
        }
        try {
            for (String method : List.of("equals", "hashCode", "toString")) {
                ObjectMethods.bootstrap(
                        MethodHandles.publicLookup(),
                        method,
                        MethodHandle.class,
                        String.class,
                        "value",
                        MethodHandles.identity(String.class));
            }
        } catch (Throwable e) {
            // Closing a connection must not fail over this: the loader is then kept until another record is linked.
        }
    }
}
