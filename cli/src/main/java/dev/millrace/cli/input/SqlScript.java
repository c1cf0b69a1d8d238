package dev.millrace.cli.input;

import dev.millrace.planner.syntax.Token;
import java.util.ArrayList;
import java.util.List;

/** SQL text, split at the semicolons that are outside strings, quoted names and comments. */
public final class SqlScript {
    /** Starts a file that an editor has marked as Unicode, and so each part of a concatenated one. */
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final String text;
    private final Quoting quoting;
    private final List<ScriptStatement> statements = new ArrayList<>();

    private int previousEnd;
    private int start = -1;
    private boolean onlyHints = true;
    private int unclosedAt = -1;
    private int countedTo;
    private int countedLines = 1;
    private final boolean lastIsTerminated;

    public SqlScript(String text, Quoting quoting) {
        this.text = text;
        this.quoting = quoting;
        quoting.scan(text, this::accept);
        lastIsTerminated = start < 0;
        finishStatement(text.length());
    }

    /**
     * The statements, the last of which needs no semicolon.
     *
     * @param source names the text in a message
     * @throws BadInputException if it ends inside a string, name or comment, which would swallow statements
     */
    public List<ScriptStatement> statements(String source) throws BadInputException {
        if (unclosedAt >= 0) {
            int line = 1 + newlines(0, unclosedAt);
            throw new BadInputException(
                    source + ", line " + line + ": a string, quoted name or comment starts here and is never closed.");
        }
        return List.copyOf(statements);
    }

    /** Whether every statement has its semicolon, so that a prompt need not ask for another line. */
    public boolean isComplete() {
        return lastIsTerminated;
    }

    private void accept(Token token) {
        if (token.is(";")) {
            finishStatement(token.start());
            return;
        }
        if (start < 0 && token.is(BYTE_ORDER_MARK)) {
            return;
        }
        if (start < 0) {
            start = token.start();
        }
        onlyHints &= token.kind() == Token.Kind.HINT;
        if (token.kind() == Token.Kind.INVALID && !isMalformedNumber(token)) {
            unclosedAt = token.start();
        }
    }

    private static boolean isMalformedNumber(Token token) {
        char first = token.text().charAt(0);
        return first == '.' || Character.isDigit(first);
    }

    private void finishStatement(int end) {
        if (!onlyHints) {
            countedLines += newlines(countedTo, start);
            countedTo = start;
            statements.add(new ScriptStatement(text.substring(start, end).strip(), countedLines, title(), quoting));
        }
        previousEnd = end;
        start = -1;
        onlyHints = true;
    }

    /** A comment after a semicolon on the same line is about the statement before. */
    private String title() {
        String[] lines =
                text.substring(previousEnd, start).replace(BYTE_ORDER_MARK, "").split("\n", -1);
        String title = "";
        for (int index = lines.length - 2; index >= 0 && lines[index].strip().startsWith("--"); index--) {
            String words = lines[index].replaceAll("(?i)^[-=*#\\s]*(name:\\s*)?|[-=*#\\s]+$", "");
            title = words.isEmpty() ? title : words;
        }
        return title;
    }

    private int newlines(int from, int to) {
        return (int) text.substring(from, to).chars().filter(c -> c == '\n').count();
    }
}
