package dev.millrace.driver.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** {@link Wrapper} for an object that wraps one of H2's. */
final class Wrappers {
    private Wrappers() {}

    static <T> T unwrap(Object wrapper, Wrapper delegate, @Nullable Class<T> type) throws SQLException {
        return type != null && type.isInstance(wrapper) ? type.cast(wrapper) : delegate.unwrap(type);
    }

    static boolean isWrapperFor(Object wrapper, Wrapper delegate, @Nullable Class<?> type) throws SQLException {
        return (type != null && type.isInstance(wrapper)) || delegate.isWrapperFor(type);
    }
}
