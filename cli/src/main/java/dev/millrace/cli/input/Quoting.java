package dev.millrace.cli.input;

import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.Token;
import dev.millrace.planner.syntax.Token.Kind;
import java.util.function.Consumer;

/** Whether square brackets quote a name, which decides where a statement ends. */
public enum Quoting {
    STANDARD,
    /** H2's mode MSSQLServer. */
    BRACKETS;

    /** Hands over every token, hints included. */
    void scan(String text, Consumer<Token> receiver) {
        Lexer lexer = new Lexer(text);
        int offset = 0;
        for (Token token = lexer.next(); token.kind() != Kind.END; token = lexer.next()) {
            int start = offset + token.start();
            if (this == STANDARD || !token.is("[")) {
                receiver.accept(new Token(token.kind(), token.text(), start));
                continue;
            }
            int close = text.indexOf(']', start);
            if (close < 0) {
                receiver.accept(new Token(Kind.INVALID, text.substring(start), start));
                return;
            }
            receiver.accept(new Token(Kind.QUOTED_NAME, text.substring(start + 1, close), start));
            offset = close + 1;
            lexer = new Lexer(text.substring(offset));
        }
    }
}
