package dev.millrace.tests.concurrency;

import dev.millrace.driver.engine.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.LongSupplier;

/** Millrace in a class loader of its own, as in a web application, under an H2 that the server provides. */
final class Deployment {
    private static final List<String> OWN_PACKAGES =
            List.of("dev.millrace.", "net.sf.jsqlparser.", "org.objectweb.asm.");

    private final Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
    private final WeakReference<ClassLoader> loader;
    private java.sql.Driver driver;
    private LongSupplier inside;

    private static final class ChildFirstLoader extends ClassLoader {
        ChildFirstLoader() {
            super(Deployment.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (OWN_PACKAGES.stream().noneMatch(name::startsWith)) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }

        private Class<?> define(String name) throws ClassNotFoundException {
            try (InputStream file = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
                if (file == null) {
                    throw new ClassNotFoundException(name);
                }
                byte[] code = file.readAllBytes();
                return defineClass(name, code, 0, code.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    /** What only code inside the loader can do. */
    public static final class Inside implements LongSupplier, AutoCloseable {
        @Override
        public long getAsLong() {
            return Engine.shared().store().totalBytes();
        }

        /** What a servlet container does for every driver when it stops an application. */
        @Override
        public void close() throws SQLException {
            for (java.sql.Driver registered : DriverManager.drivers().toList()) {
                if (registered.getClass().getClassLoader() == getClass().getClassLoader()) {
                    DriverManager.deregisterDriver(registered);
                }
            }
        }
    }

    Deployment() throws ReflectiveOperationException {
        ClassLoader own = new ChildFirstLoader();
        loader = new WeakReference<>(own);
        driver = (java.sql.Driver)
                own.loadClass("dev.millrace.Driver").getConstructor().newInstance();
        inside = (LongSupplier)
                own.loadClass(Inside.class.getName()).getConstructor().newInstance();
    }

    Connection connect(String location) throws SQLException {
        return connect(location, "engine");
    }

    Connection connect(String location, String mode) throws SQLException {
        return driver.connect(
                "jdbc:millrace:h2:" + location + ";millrace.threads=2;millrace.mode=" + mode, new Properties());
    }

    long storedBytes() {
        return inside.getAsLong();
    }

    /** The names of those that have started since the deployment. */
    List<String> threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !threadsBefore.contains(thread))
                .map(Thread::getName)
                .filter(name -> name.startsWith("millrace"))
                .toList();
    }

    /** Deregisters the driver, and tells whether a few ordinary collections, which spare soft references, free it all. */
    boolean undeploy() throws Exception {
        ((AutoCloseable) inside).close();
        inside = null;
        driver = null;
        if (Runtime.version().feature() > 17) {
            clearSoftReferences();
        }
        for (int attempt = 0; attempt < 10 && !loader.refersTo(null); attempt++) {
            System.gc();
            Thread.sleep(10L * attempt);
        }
        return loader.refersTo(null);
    }

    /** From Java 18 on, the JDK itself holds the last record that it linked softly. */
    private static void clearSoftReferences() {
        SoftReference<Object> witness = new SoftReference<>(new Object());
        List<long[]> ballast = new ArrayList<>();
        try {
            while (!witness.refersTo(null)) {
                ballast.add(new long[Integer.MAX_VALUE - 8]);
            }
        } catch (OutOfMemoryError expected) {
            // The JVM clears all soft references before it refuses.
        }
    }
}
