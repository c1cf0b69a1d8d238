package dev.millrace.planner.parse;

import java.io.IOException;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.statement.select.Select;

/** JSqlParser on the caller's thread, with a checkpoint. CCJSqlParserUtil.parse would start a thread for each call. */
final class StoppableParser extends CCJSqlParser {
    private static final int CHARACTERS_PER_CHECK = 1024;

    private final Runnable checkpoint;

    StoppableParser(String text, Runnable checkpoint) {
        super(new StringProvider(text) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                checkpoint.run();
                return super.read(buffer, offset, Math.min(length, CHARACTERS_PER_CHECK));
            }
        });
        this.checkpoint = checkpoint;
    }

    Select wholeQuery() {
        try {
            if (Statement() instanceof Select select && getToken(1).kind == CCJSqlParserConstants.EOF) {
                return select;
            }
        } catch (ParseException | TokenMgrException e) {
            throw Parts.unreadable();
        }
        throw Parts.unreadable();
    }

    /** The parser asks this before each operand, also while it works through tokens that it has read far ahead. */
    @Override
    protected boolean isFunctionAhead() {
        checkpoint.run();
        return super.isFunctionAhead();
    }
}
