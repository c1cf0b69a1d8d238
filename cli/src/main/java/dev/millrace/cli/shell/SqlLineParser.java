package dev.millrace.cli.shell;

import dev.millrace.cli.input.Quoting;
import dev.millrace.cli.input.SqlScript;
import java.util.List;
import java.util.function.Supplier;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells JLine whether Enter ends the input, and which word is being completed. */
final class SqlLineParser implements Parser {
    private final Supplier<Quoting> quoting;

    SqlLineParser(Supplier<Quoting> quoting) {
        this.quoting = quoting;
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE
                && !ShellWord.isOne(line)
                && !new SqlScript(line, quoting.get()).isComplete()) {
            throw new EOFError(-1, cursor, "The statement has no semicolon yet");
        }
        int start = cursor;
        while (start > 0 && (Character.isJavaIdentifierPart(line.charAt(start - 1)) || line.charAt(start - 1) == '"')) {
            start--;
        }
        return new WordAtCursor(line, cursor, line.substring(start, cursor));
    }

    /** In SQL a backslash is an ordinary character. */
    @Override
    public boolean isEscapeChar(char character) {
        return false;
    }

    private record WordAtCursor(String line, int cursor, String word) implements CompletingParsedLine {
        @Override
        public int wordCursor() {
            return word.length();
        }

        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public List<String> words() {
            return List.of(word);
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }

        @Override
        public int rawWordCursor() {
            return word.length();
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }
    }
}
