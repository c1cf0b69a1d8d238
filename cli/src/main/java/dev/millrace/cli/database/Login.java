package dev.millrace.cli.database;

import dev.millrace.cli.console.Terminal;
import dev.millrace.cli.input.BadInputException;
import java.io.Console;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The user and the password: from the URL, the command line and the environment, or else asked for. */
public final class Login {
    public static final String USER_VARIABLE = "MILLRACE_USER";
    public static final String PASSWORD_VARIABLE = "MILLRACE_PASSWORD";

    private static final String USER = "USER";
    private static final String PASSWORD = "PASSWORD";

    private final DatabaseUrl url;
    private final Properties properties = new Properties();

    public Login(DatabaseUrl url, @Nullable String user, Map<String, String> environment) throws BadInputException {
        this.url = url;
        if (user != null && url.has(USER)) {
            throw new BadInputException("The user is given twice, by --user and in the URL.");
        }
        offer(USER, user != null ? user : environment.get(USER_VARIABLE));
        offer(PASSWORD, environment.get(PASSWORD_VARIABLE));
    }

    Properties properties() {
        return (Properties) properties.clone();
    }

    /** Asks on the terminal for what has not been given. False if there is no terminal, or nothing to ask. */
    boolean askForTheRest() {
        Optional<Console> console = Terminal.console();
        if (console.isEmpty() || (isGiven(USER) && isGiven(PASSWORD))) {
            return false;
        }
        if (!isGiven(USER)) {
            offer(USER, console.get().readLine("User: "));
        }
        if (!isGiven(PASSWORD)) {
            char[] typed = console.get()
                    .readPassword(
                            url.has("CIPHER") ? "File password, a space, and the user's password: " : "Password: ");
            offer(PASSWORD, typed == null ? null : new String(typed));
        }
        return true;
    }

    /** What to do about a refusal. */
    String advice() {
        if (url.has("CIPHER")) {
            return "The password is the file's, a space, and then the user's. It is read from " + PASSWORD_VARIABLE
                    + ", or asked for on a terminal.";
        }
        if (!isGiven(USER)) {
            return "Name the user with --user (it is often sa), and put the password in " + PASSWORD_VARIABLE + ".";
        }
        return isGiven(PASSWORD) ? "Check both." : "Put the password in " + PASSWORD_VARIABLE + ".";
    }

    private void offer(String name, @Nullable String value) {
        if (value != null && !url.has(name)) {
            properties.setProperty(name, value);
        }
    }

    private boolean isGiven(String name) {
        return url.has(name) || properties.containsKey(name);
    }
}
