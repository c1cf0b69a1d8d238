package dev.millrace.driver.engine;

import dev.millrace.driver.h2.Dependencies;
import dev.millrace.driver.monitor.Counters;
import dev.millrace.driver.monitor.MillraceMXBean;
import dev.millrace.planner.optimize.Route;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Shows the counters through JMX while connections are open. Starting the JVM's bean server takes longer than a short
 * process runs, so unless something else has started it, the bean appears after a few seconds.
 */
final class JmxService implements Lifecycle.Service {
    private static final String NAME = "dev.millrace:type=Millrace";
    private static final long DELAY_NANOS = TimeUnit.SECONDS.toNanos(3);

    private long started;
    private boolean pending;
    private @Nullable ObjectName registered;

    private static final class Bean implements MillraceMXBean {
        @Override
        public long getQueriesInH2() {
            return Counters.SHARED.queries(Route.H2);
        }

        @Override
        public long getQueriesRewritten() {
            return Counters.SHARED.queries(Route.REWRITTEN);
        }

        @Override
        public long getQueriesInEngine() {
            return Counters.SHARED.queries(Route.ENGINE);
        }

        @Override
        public long getQueriesHybrid() {
            return Counters.SHARED.queries(Route.HYBRID);
        }

        @Override
        public Map<String, Long> getFallbacks() {
            return Counters.SHARED.reasonsForH2();
        }

        @Override
        public long getStoreBytes() {
            return Engine.shared().store().totalBytes();
        }

        @Override
        public long getReservedBytes() {
            return Engine.shared().budget().reserved();
        }

        @Override
        public long getBudgetBytes() {
            return Engine.shared().budget().limit();
        }
    }

    @Override
    public void start() {
        started = System.nanoTime();
        pending = Dependencies.missing().isEmpty();
        poll();
    }

    @Override
    public void poll() {
        if (pending) {
            Registry.registerIfDue(this);
        }
    }

    @Override
    public void stop() {
        pending = false;
        if (registered != null) {
            Registry.unregister(registered);
            registered = null;
        }
    }

    /** Apart, so that a runtime without JMX never loads it. */
    private static final class Registry {
        static void registerIfDue(JmxService service) {
            try {
                if (System.nanoTime() - service.started > DELAY_NANOS
                        || !MBeanServerFactory.findMBeanServer(null).isEmpty()) {
                    service.pending = false;
                    service.registered = register(ManagementFactory.getPlatformMBeanServer());
                }
            } catch (JMException | RuntimeException e) {
                service.pending = false;
                LoggerFactory.getLogger("dev.millrace").warn("The JMX bean could not be registered", e);
            }
        }

        static void unregister(ObjectName name) {
            try {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(name);
            } catch (JMException e) {
                LoggerFactory.getLogger("dev.millrace").debug("The JMX bean was gone already", e);
            }
        }

        private static ObjectName register(MBeanServer server) throws JMException {
            try {
                return server.registerMBean(new Bean(), new ObjectName(NAME)).getObjectName();
            } catch (InstanceAlreadyExistsException e) {
                // Another application in this JVM has its own copy of the driver.
                ObjectName own = new ObjectName(NAME + ",copy=" + System.identityHashCode(JmxService.class));
                return server.registerMBean(new Bean(), own).getObjectName();
            }
        }
    }
}
