package dev.millrace;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens a pool of Millrace connections. The application must depend on {@code com.zaxxer:HikariCP}.
 *
 * <pre>{@code
 * try (HikariDataSource pool = MillracePool.open("jdbc:millrace:h2:./shop", "sa", "")) { ... }
 * }</pre>
 */
public final class MillracePool {
    private MillracePool() {}

    /**
     * A started pool with HikariCP's defaults.
     *
     * @param url a {@code jdbc:millrace:h2:} or a {@code jdbc:h2:} URL
     * @throws SQLException if the first connection cannot be made
     */
    public static HikariDataSource open(String url, @Nullable String user, @Nullable String password)
            throws SQLException {
        return open(url, user, password, config -> {});
    }

    /**
     * A started pool, whose configuration the caller has adjusted. Its data source properties become connection
     * properties.
     *
     * @param url a {@code jdbc:millrace:h2:} or a {@code jdbc:h2:} URL
     * @throws SQLException if the first connection cannot be made
     */
    public static HikariDataSource open(
            String url, @Nullable String user, @Nullable String password, Consumer<HikariConfig> adjustment)
            throws SQLException {
        MillraceDataSource source = new MillraceDataSource();
        source.setUrl(url);
        HikariConfig config = new HikariConfig();
        config.setDataSource(source);
        config.setUsername(user);
        config.setPassword(password);
        adjustment.accept(config);
        // HikariCP passes a password on only with a user, and properties only to a data source that it has built.
        source.setPassword(config.getPassword());
        source.addConnectionProperties(config.getDataSourceProperties());
        try {
            return new HikariDataSource(config);
        } catch (RuntimeException failure) {
            if (failure.getCause() instanceof SQLException refusal) {
                throw refusal;
            }
            throw failure;
        }
    }
}
