package dev.millrace.cli.shell;

import dev.millrace.cli.console.Messages;
import dev.millrace.cli.database.UserDatabase;
import dev.millrace.cli.input.BadInputException;
import dev.millrace.cli.input.Quoting;
import dev.millrace.cli.input.ScriptStatement;
import dev.millrace.cli.input.SqlScript;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;

/** The interactive shell. An error ends the input that it occurred in, and never the session. */
public final class Prompt {
    private static final String TABLES = """
            SELECT TABLE_SCHEMA "SCHEMA", TABLE_NAME NAME, TABLE_TYPE TYPE FROM INFORMATION_SCHEMA.TABLES
            WHERE UPPER(TABLE_SCHEMA) NOT IN ('INFORMATION_SCHEMA', 'PG_CATALOG') ORDER BY 1, 2""";
    private static final String COLUMNS = """
            SELECT TABLE_SCHEMA || '.' || TABLE_NAME "TABLE", COLUMN_NAME "COLUMN",
                DATA_TYPE_SQL(TABLE_SCHEMA, TABLE_NAME, 'TABLE', DTD_IDENTIFIER) TYPE, IS_NULLABLE NULLABLE
            FROM INFORMATION_SCHEMA.COLUMNS
            WHERE UPPER(?) IN (UPPER(TABLE_NAME), UPPER(TABLE_SCHEMA || '.' || TABLE_NAME))
            ORDER BY 1, ORDINAL_POSITION""";

    private final UserDatabase database;
    private final Terminal terminal;
    private final PrintWriter out;
    private final StatementRunner runner;
    private final SqlCompleter completer;
    private final LineReader reader;
    private Quoting quoting;

    public Prompt(UserDatabase database, Terminal terminal, Path historyFile) throws SQLException {
        this.database = database;
        this.terminal = terminal;
        this.out = terminal.writer();
        this.runner = new StatementRunner(database, out);
        this.completer = new SqlCompleter(database);
        this.quoting = database.quoting();
        this.reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .parser(new SqlLineParser(() -> quoting))
                .completer(completer)
                .history(new SafeHistory())
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "       -> ")
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                // Otherwise != would recall an earlier line.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, true)
                .build();
        keepHistoryIn(historyFile);
    }

    /** Returns when the user leaves. */
    public void run() throws SQLException {
        out.println(database.versions() + ", connected to " + database.url());
        out.println("End statements with a semicolon. Type help for help, and quit to leave.\n");
        terminal.handle(Terminal.Signal.INT, signal -> cancel());
        boolean goesOn = true;
        while (goesOn && !database.h2().isClosed()) {
            try {
                goesOn = obey(reader.readLine("millrace> "));
            } catch (UserInterruptException e) {
                out.println("(Dropped. Type quit to leave.)");
            } catch (EndOfFileException e) {
                goesOn = false;
            } catch (SQLException e) {
                out.println("Error: " + Messages.of(e) + "\n");
            } catch (BadInputException e) {
                out.println("Error: " + e.getMessage() + "\n");
            }
            out.flush();
        }
        if (runner.hasUncommittedChanges()) {
            out.println("The open transaction is rolled back.");
            out.flush();
        }
    }

    /** Tells whether to go on. */
    private boolean obey(String input) throws SQLException, BadInputException {
        Optional<ShellWord> word = ShellWord.parse(input);
        if (word.isPresent()) {
            return obey(word.get());
        }
        for (ScriptStatement statement : new SqlScript(input, quoting).statements("The input")) {
            completer.forgetNames();
            if (!runner.run(statement)) {
                break;
            }
            if (statement.tokens().get(0).is("SET")) {
                quoting = database.quoting();
            }
        }
        return true;
    }

    private boolean obey(ShellWord word) throws SQLException, BadInputException {
        switch (word.name()) {
            case "quit", "exit", "\\q" -> {
                return false;
            }
            case "help", "\\?", "\\h" -> out.println(ShellWord.HELP);
            case "\\d", "\\dt" -> describe(word.argument().replace("\"", ""));
            default -> throw new BadInputException("The shell has no " + word.name() + ". Type help for a list.");
        }
        return true;
    }

    private void describe(String table) throws SQLException, BadInputException {
        try (PreparedStatement statement = database.h2().prepareStatement(table.isEmpty() ? TABLES : COLUMNS)) {
            if (!table.isEmpty()) {
                statement.setString(1, table);
            }
            ResultSet result = statement.executeQuery();
            if (!table.isEmpty() && !result.isBeforeFirst()) {
                throw new BadInputException("There is no table or view " + table + ". \\d lists them.");
            }
            new ResultTable(out, result).print(() -> false);
            out.println();
        }
    }

    private void cancel() {
        try {
            runner.cancel();
        } catch (SQLException e) {
            out.println("The statement could not be stopped: " + Messages.of(e));
            out.flush();
        }
    }

    /** Only its owner may read the file, as statements hold the user's data. */
    private void keepHistoryIn(Path file) {
        try {
            if (Files.notExists(file)) {
                Files.createFile(file);
            }
            PosixFileAttributeView attributes = Files.getFileAttributeView(file, PosixFileAttributeView.class);
            if (attributes != null && Files.isRegularFile(file)) {
                attributes.setPermissions(PosixFilePermissions.fromString("rw-------"));
            }
            reader.setVariable(LineReader.HISTORY_FILE, file);
        } catch (IOException e) {
            out.println("The history is not saved, because " + file + " cannot be written.");
        }
    }
}
