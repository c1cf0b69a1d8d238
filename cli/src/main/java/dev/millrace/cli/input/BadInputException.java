package dev.millrace.cli.input;

/** A mistake of the user's, found before any work was done. The message says how to put it right. */
public final class BadInputException extends Exception {
    private static final long serialVersionUID = 1;

    public BadInputException(String message) {
        super(message);
    }
}
