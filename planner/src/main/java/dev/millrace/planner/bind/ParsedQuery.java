package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.syntax.Token;
import java.io.IOException;
import java.util.List;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.statement.select.Select;

/** JSqlParser's tree for a normalized query, and the meaning of its placeholders. */
record ParsedQuery(Select select, Vocabulary vocabulary) {
    private static final int CHARACTERS_PER_CHECK = 1024;

    static ParsedQuery parse(List<Token> statement, Dialect dialect, Runnable checkpoint) {
        Vocabulary vocabulary = new Vocabulary();
        String text = Normalizer.normalize(QueryUseOptimizerChecker.checkStatement(statement), vocabulary, dialect);
        // CCJSqlParserUtil.parse would start a thread for each call.
        CCJSqlParser parser = new CCJSqlParser(new StringProvider(text) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                checkpoint.run();
                return super.read(buffer, offset, Math.min(length, CHARACTERS_PER_CHECK));
            }
        });
        try {
            if (parser.Statement() instanceof Select select && parser.getToken(1).kind == CCJSqlParserConstants.EOF) {
                return new ParsedQuery(select, vocabulary);
            }
        } catch (ParseException | TokenMgrException e) {
            throw refuse("syntax that only H2's parser reads");
        }
        throw refuse("syntax that only H2's parser reads");
    }
}
