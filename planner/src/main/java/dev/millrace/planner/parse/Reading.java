package dev.millrace.planner.parse;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Printer;
import dev.millrace.planner.ast.Query;
import dev.millrace.planner.catalog.Catalog;
import dev.millrace.planner.syntax.Dialect;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.syntax.Token;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.TokenMgrException;
import net.sf.jsqlparser.statement.select.Select;

/** The syntax tree of a statement, which H2 can be asked to confirm. */
public final class Reading {
    private static final int CHARACTERS_PER_CHECK = 1024;

    private final String sql;
    private final List<Token> tokens;
    private final Dialect dialect;
    private final Runnable checkpoint;
    private final Query query;

    /**
     * Reads a query that H2 has accepted.
     *
     * @param checkpoint is called often, and throws to stop the reading
     * @throws UnsupportedQueryException if the tree cannot express all of it
     */
    public Reading(String sql, Dialect dialect, Runnable checkpoint) {
        this.sql = sql;
        this.tokens = Lexer.tokenize(sql, checkpoint);
        this.dialect = dialect;
        this.checkpoint = checkpoint;
        Vocabulary vocabulary = new Vocabulary();
        String normalized = Normalizer.normalize(
                QueryUseOptimizerChecker.checkStatement(tokens, checkpoint), vocabulary, dialect, checkpoint);
        this.query = lower(normalized, new Lowering(vocabulary, dialect, checkpoint));
    }

    public Query query() {
        return query;
    }

    /**
     * Refuses the statement unless H2 makes the same of its text as of the tree, printed back. H2's parser cannot be
     * interrupted, so it is spared the bulk of long IN lists.
     */
    public void confirm(Catalog catalog) {
        Optional<String> abridged = LongLists.abridged(sql, new TokenList(tokens, checkpoint));
        if (abridged.isPresent()) {
            new Reading(abridged.get(), dialect, checkpoint).confirm(catalog);
        } else if (!catalog.readsAlike(SqlText.withoutFinalSemicolons(sql), Printer.print(query), checkpoint)) {
            throw refuse("syntax that H2 reads differently");
        }
    }

    private static Query lower(String normalized, Lowering lowering) {
        Parts root = Parts.ofRoot(parse(normalized, lowering.checkpoint()));
        Query query = lowering.query(root);
        root.checkAllRead(lowering.checkpoint());
        return query;
    }

    private static Select parse(String text, Runnable checkpoint) {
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
                return select;
            }
        } catch (ParseException | TokenMgrException e) {
            throw Parts.unreadable();
        }
        throw Parts.unreadable();
    }
}
