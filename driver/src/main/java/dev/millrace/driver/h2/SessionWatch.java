package dev.millrace.driver.h2;

import java.lang.ref.WeakReference;
import java.sql.Connection;
import java.sql.SQLException;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;

/** Tells, on any thread, whether a connection has ended without being closed. It keeps nothing of H2's alive. */
public final class SessionWatch {
    private final WeakReference<Connection> connection;
    private final @Nullable Embedded embedded;

    private record Embedded(WeakReference<SessionLocal> session, WeakReference<Database> database) {
        /** SHUTDOWN IMMEDIATELY closes the database, but not the other sessions. */
        boolean isOver() {
            SessionLocal openSession = session.get();
            Database openDatabase = database.get();
            return openSession == null || openSession.isClosed() || openDatabase == null || openDatabase.isClosing();
        }
    }

    /** @param connection one of H2's, of any version */
    public SessionWatch(Connection connection) {
        this.connection = new WeakReference<>(connection);
        this.embedded = H2Library.problem().isEmpty()
                        && ((JdbcConnection) connection).getSession() instanceof SessionLocal session
                ? new Embedded(new WeakReference<>(session), new WeakReference<>(session.getDatabase()))
                : null;
    }

    /** Whether a statement is taking one of this JVM's cores. */
    public boolean isRunning() {
        SessionLocal session = embedded == null ? null : embedded.session().get();
        return session != null && session.getState() == SessionLocal.State.RUNNING;
    }

    /** Whether the application has dropped the connection, or H2 has ended its session or its database. */
    public boolean isOver() {
        Connection open = connection.get();
        try {
            return open == null || (embedded == null ? open.isClosed() : embedded.isOver());
        } catch (SQLException e) {
            return true;
        }
    }
}
