package dev.millrace.tests.guards;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import java.util.function.UnaryOperator;

/** Loads Millrace and H2 anew, as in a JVM that has just started. */
final class FreshDriver extends ClassLoader {
    private final UnaryOperator<byte[]> changeToH2;

    /** @param changeToH2 is applied to each of H2's class files */
    FreshDriver(UnaryOperator<byte[]> changeToH2) {
        super(FreshDriver.class.getClassLoader());
        this.changeToH2 = changeToH2;
    }

    Connection connect(String url) throws SQLException {
        try {
            Class<?> driver = loadClass(url.startsWith("jdbc:h2:") ? "org.h2.Driver" : "dev.millrace.Driver");
            return ((Driver) driver.getConstructor().newInstance()).connect(url, new Properties());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    boolean hasLoaded(String className) {
        return findLoadedClass(className) != null;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("org.h2.") && !name.startsWith("dev.millrace.")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            return hasLoaded(name) ? findLoadedClass(name) : define(name);
        }
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (file == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = name.startsWith("org.h2.") ? changeToH2.apply(file.readAllBytes()) : file.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
