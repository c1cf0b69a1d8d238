package dev.millrace.driver.framework;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;

/**
 * Shuts an in-memory database down when Spring Boot DevTools restarts the application, as DevTools does for H2's own URL
 * and driver. It acts when DevTools' bean for that job is destroyed, so under the same conditions and in the same order:
 * after JPA has stopped, and before the pool closes.
 */
final class DevToolsShutdown implements DestructionAwareBeanPostProcessor {
    private static final String EXECUTOR = "NonEmbeddedInMemoryDatabaseShutdownExecutor";

    private final BeanFactory beans;
    private volatile boolean inMemory;
    private volatile @Nullable DataSource dataSource;

    DevToolsShutdown(BeanFactory beans) {
        this.beans = beans;
    }

    /** DevTools has its bean only beside exactly one data source and one set of properties. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (SpringBootDefaults.isOfBoot(bean, "DataSourceProperties")) {
            inMemory = SpringBootDefaults.isInMemoryThroughMillrace(bean);
        } else if (requiresDestruction(bean)) {
            dataSource = beans.getBean(DataSource.class);
        }
        return bean;
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return SpringBootDefaults.isOfBoot(bean, EXECUTOR);
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String name) {
        DataSource source = dataSource;
        if (!inMemory || source == null) {
            return;
        }
        boolean shutDown = false;
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("SHUTDOWN");
            shutDown = true;
        } catch (SQLException e) {
            // A pool fails to take back the connection to a database that has gone.
            if (!shutDown) {
                LogFactory.getLog(DevToolsShutdown.class).warn("The in-memory database could not be shut down", e);
            }
        }
    }
}
