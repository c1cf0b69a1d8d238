package dev.millrace.planner.parse;

import java.io.IOException;
import java.util.Optional;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** JSqlParser on the caller's thread, with a checkpoint. CCJSqlParserUtil.parse would start a thread for each call. */
final class StoppableParser extends CCJSqlParser {
    private static final int CHARACTERS_PER_CHECK = 1024;

    private final Source source;

    /** JSqlParser takes an exception from its input for the end of the text, so that exception is kept here. */
    private static final class Source extends StringProvider {
        private final Runnable checkpoint;
        private @Nullable RuntimeException stop;

        Source(String text, Runnable checkpoint) {
            super(text);
            this.checkpoint = checkpoint;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            check();
            return super.read(buffer, offset, Math.min(length, CHARACTERS_PER_CHECK));
        }

        void check() {
            try {
                checkpoint.run();
            } catch (RuntimeException e) {
                stop = e;
            }
            throwIfStopped();
        }

        void throwIfStopped() {
            if (stop != null) {
                throw stop;
            }
        }
    }

    private StoppableParser(Source source) {
        super(source);
        this.source = source;
    }

    static Select parse(String text, Runnable checkpoint) {
        Source source = new Source(text, checkpoint);
        Optional<Select> query = new StoppableParser(source).wholeQuery();
        source.throwIfStopped();
        return query.orElseThrow(Parts::unreadable);
    }

    /** The parser asks this before each operand, also while it works through tokens that it has read far ahead. */
    @Override
    protected boolean isFunctionAhead() {
        source.check();
        return super.isFunctionAhead();
    }

    private Optional<Select> wholeQuery() {
        try {
            return Statement() instanceof Select select && getToken(1).kind == CCJSqlParserConstants.EOF
                    ? Optional.of(select)
                    : Optional.empty();
        } catch (ParseException | TokenMgrException e) {
            return Optional.empty();
        }
    }
}
