package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;
import static dev.millrace.planner.bind.QueryUseOptimizerChecker.words;

import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.syntax.Token;
import java.util.List;
import java.util.Set;

/** The tokens of a query, and where its multi-token literals, type names and parentheses end. */
final class TokenList {
    static final Set<String> INTERVAL_FIELDS = words("YEAR MONTH DAY HOUR MINUTE SECOND");

    private static final Token NOTHING = new Token(Token.Kind.END, "", 0);
    private static final Set<String> LITERAL_PREFIXES = words("DATE TIME TIMESTAMP UUID JSON D T TS");

    private static final Set<String> TYPE_NAMES = words("""
            BIGINT BINARY BIT BOOL BOOLEAN CHAR CHARACTER DATE DATETIME DEC DECFLOAT DECIMAL DOUBLE FLOAT FLOAT4 FLOAT8
            INT INT2 INT4 INT8 INTEGER INTERVAL JSON NCHAR NUMBER NUMERIC NVARCHAR REAL SIGNED SMALLINT TEXT TIME
            TIMESTAMP TINYINT UUID VARBINARY VARCHAR VARCHAR2 VARCHAR_IGNORECASE""");

    private final List<Token> tokens;

    TokenList(List<Token> tokens) {
        this.tokens = tokens;
    }

    int size() {
        return tokens.size();
    }

    /** An END token outside the list. */
    Token get(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : NOTHING;
    }

    boolean isString(int index) {
        return get(index).kind() == Token.Kind.STRING;
    }

    int closingParenthesis(int opening) {
        int depth = 0;
        for (int index = opening; index < tokens.size(); index++) {
            depth += get(index).is("(") ? 1 : get(index).is(")") ? -1 : 0;
            if (depth == 0) {
                return index;
            }
        }
        throw refuse("unbalanced parentheses");
    }

    /** The end of the string or typed literal that starts here, or the start if none does. */
    int literalEnd(int start) {
        int index = start;
        if (get(index).is("INTERVAL")) {
            index += get(index + 1).is("-") || get(index + 1).is("+") ? 2 : 1;
            return isString(index) ? intervalQualifierEnd(index + 1) : start;
        }
        if (get(index).isAnyOf(LITERAL_PREFIXES)) {
            index++;
            if ((get(index).is("WITH") || get(index).is("WITHOUT"))
                    && get(index + 2).is("ZONE")) {
                index += 3;
            }
        }
        if (!isString(index)) {
            return start;
        }
        // Adjacent strings are one literal.
        while (isString(index)) {
            index++;
        }
        return index;
    }

    /** The end of a one-word type name with its optional precision. */
    int shortTypeEnd(int start) {
        return get(start + 1).is("(") ? closingParenthesis(start + 1) + 1 : start + 1;
    }

    /** The tokens as SQL. */
    String text(int from, int to) {
        return SqlText.canonical(tokens.subList(from, to)).strip();
    }

    /** The tokens of a type name as SQL. Domains and ENUM lists, which bring checks or user text, are not on the list. */
    String typeText(int from, int to) {
        if (!get(from).isAnyOf(TYPE_NAMES)) {
            throw refuse("a CAST to " + get(from).text());
        }
        for (Token token : tokens.subList(from, to)) {
            if (token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.QUOTED_NAME || token.is("FORMAT")) {
                throw refuse("a CAST with a format");
            }
        }
        return text(from, to).replace(" ( ", "(").replace(" ,", ",").replace(" )", ")");
    }

    private int intervalQualifierEnd(int start) {
        if (!get(start).isAnyOf(INTERVAL_FIELDS)) {
            throw refuse("this form of INTERVAL");
        }
        int end = shortTypeEnd(start);
        return get(end).is("TO") ? shortTypeEnd(end + 1) : end;
    }
}
