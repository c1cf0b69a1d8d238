package dev.millrace.driver.h2;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import org.h2.api.ErrorCode;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.engine.User;
import org.h2.jdbc.JdbcConnection;

/**
 * Who a connection is, and to what. It has no password, and keeps nothing of H2's alive.
 *
 * @param database tells the database from others that this JVM is connected to
 * @param userIdentity tells the user from a dropped one of the same name, where that can be known
 */
public record Login(String database, String user, int userIdentity) {
    /** Takes no round trip to a server. */
    public static Login of(Connection connection) throws SQLException {
        if (((JdbcConnection) connection).getSession() instanceof SessionLocal session) {
            Database database = session.getDatabase();
            return new Login(
                    database.getName() + '@' + System.identityHashCode(database),
                    session.getUser().getName(),
                    System.identityHashCode(session.getUser()));
        }
        DatabaseMetaData metadata = connection.getMetaData();
        return new Login(metadata.getURL(), metadata.getUserName(), 0);
    }

    /** Whether the connection's user is an admin of its database. Neither starts nor ends a transaction. */
    public static boolean isAdmin(Connection connection) {
        if (((JdbcConnection) connection).getSession() instanceof SessionLocal session) {
            User user = session.getUser();
            return user != null && user.isValid() && user.isAdmin();
        }
        // Nothing may run, and this is where H2 checks for an admin while it prepares. It then misses the file's name.
        try {
            connection.prepareStatement("SELECT * FROM CSVREAD(NULL)").close();
            return false;
        } catch (SQLException refusal) {
            return refusal.getErrorCode() == ErrorCode.PARAMETER_NOT_SET_1;
        }
    }
}
