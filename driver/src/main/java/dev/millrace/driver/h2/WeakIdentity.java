package dev.millrace.driver.h2;

import java.lang.ref.WeakReference;
import org.h2.engine.Database;
import org.jspecify.annotations.Nullable;

/** Stands for one of H2's objects in the key of a cache, without keeping it or its database alive. */
public final class WeakIdentity {
    private final WeakReference<Object> object;
    private final int hash;

    public WeakIdentity(Object object) {
        this.object = new WeakReference<>(object);
        this.hash = System.identityHashCode(object);
    }

    /** Whether it is a database that has been closed, or anything that has been collected. */
    boolean isGone() {
        Object current = object.get();
        return current == null || (current instanceof Database database && database.isClosing());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        Object current = object.get();
        return other == this
                || (current != null && other instanceof WeakIdentity that && that.object.refersTo(current));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
