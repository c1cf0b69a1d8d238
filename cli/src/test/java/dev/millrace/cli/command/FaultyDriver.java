package dev.millrace.cli.command;

import dev.millrace.cli.Invocation;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;

/** Stands in for a bug: while it is registered, Millrace runs another query than it is given. */
public final class FaultyDriver {
    private final String original;
    private final String replacement;

    private FaultyDriver(String original, String replacement) {
        this.original = original;
        this.replacement = replacement;
    }

    public static Invocation during(String original, String replacement, Callable<Invocation> command)
            throws Exception {
        Driver real = DriverManager.getDriver("jdbc:millrace:h2:mem:");
        Driver faulty = new FaultyDriver(original, replacement).wrap(Driver.class, real);
        DriverManager.deregisterDriver(real);
        DriverManager.registerDriver(faulty);
        try {
            return command.call();
        } finally {
            DriverManager.deregisterDriver(faulty);
            DriverManager.registerDriver(real);
        }
    }

    private <T> T wrap(Class<T> type, Object target) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (arguments != null && List.of("executeQuery", "prepareStatement").contains(method.getName())) {
                arguments[0] = ((String) arguments[0]).replace(original, replacement);
            }
            try {
                Object result = method.invoke(target, arguments);
                Class<?> declared = method.getReturnType();
                boolean leadsToQueries = declared == Connection.class || declared == Statement.class;
                return leadsToQueries && result != null ? wrap(declared, result) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return type.cast(Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, handler));
    }
}
