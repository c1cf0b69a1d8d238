package dev.millrace.driver.h2.remote;

import dev.millrace.driver.h2.H2Internals;
import java.sql.Statement;
import org.h2.command.CommandRemote;
import org.h2.jdbc.JdbcPreparedStatement;
import org.jspecify.annotations.Nullable;

/**
 * What a server holds for a prepared statement that is about to run. H2's client prepares it again once 64 other objects
 * have been made, which Millrace's own queries soon bring about. If that fails, as after a column is dropped, the client
 * still takes the new number for valid, and the next run would break or block the connection.
 */
public final class RemotePreparation {
    private final Statement statement;
    private final CommandRemote command;
    private final int id;

    private RemotePreparation(Statement statement, CommandRemote command) {
        this.statement = statement;
        this.command = command;
        this.id = H2Internals.idOnServer(command);
    }

    /** Null for a plain statement, which is prepared for each run. */
    public static @Nullable RemotePreparation of(Statement statement) {
        return statement instanceof JdbcPreparedStatement prepared
                        && H2Internals.command(prepared) instanceof CommandRemote command
                ? new RemotePreparation(statement, command)
                : null;
    }

    /** To be called after the run, however that has ended. */
    public void expireIfFailed() {
        if (H2Internals.idOnServer(command) != id && !H2Internals.hasResult(statement)) {
            H2Internals.expire(command);
        }
    }
}
