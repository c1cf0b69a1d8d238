package dev.millrace.cli.console;

import java.io.Console;
import java.io.PrintWriter;
import java.util.Optional;

/** Lines that stay, and under them a status line that is rewritten in place. A pipe or a file gets only the former. */
public final class Terminal implements AutoCloseable {
    /** A status that wraps cannot be rewritten. */
    private static final int MAX_STATUS_LENGTH = 79;

    private final PrintWriter out;
    private final boolean interactive;
    private String status = "";
    private int statusLength;

    public Terminal(PrintWriter out, boolean interactive) {
        this.out = out;
        this.interactive = interactive;
    }

    /** For a writer that leads to the standard output. */
    public static Terminal of(PrintWriter out) {
        return new Terminal(out, console().isPresent());
    }

    public synchronized void line(String text) {
        status = "";
        draw("");
        out.println(text);
        out.flush();
    }

    public void blankLine() {
        line("");
    }

    /** Says what is going on, until the next status or line. */
    public synchronized void status(String text) {
        status = text;
        draw(text);
    }

    /** Adds to the status, in place of what was added before. For any thread. */
    synchronized void detail(String text) {
        draw(status.isEmpty() || text.isEmpty() ? status + text : status + ", " + text);
    }

    boolean isInteractive() {
        return interactive;
    }

    private void draw(String text) {
        if (!interactive) {
            return;
        }
        if (statusLength > 0) {
            out.print('\r' + " ".repeat(statusLength) + '\r');
        }
        statusLength = Math.min(text.length(), MAX_STATUS_LENGTH);
        out.write(text, 0, statusLength);
        out.flush();
    }

    /** Erases the status, so that an error message starts on a clean line. */
    @Override
    public void close() {
        status("");
    }

    /** Present if the standard input and output are a terminal. */
    @SuppressWarnings("SystemConsoleNull") // The isTerminal that it asks for is called by reflection.
    public static Optional<Console> console() {
        Console console = System.console();
        try {
            // From Java 22 on there may be a console without a terminal.
            boolean isTerminal = console != null
                    && (Runtime.version().feature() < 22
                            || (boolean) Console.class.getMethod("isTerminal").invoke(console));
            return isTerminal ? Optional.ofNullable(console) : Optional.empty();
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }
}
