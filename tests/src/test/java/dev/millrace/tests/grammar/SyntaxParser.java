package dev.millrace.tests.grammar;

import dev.millrace.tests.grammar.Syntax.Choice;
import dev.millrace.tests.grammar.Syntax.Nested;
import dev.millrace.tests.grammar.Syntax.Reference;
import dev.millrace.tests.grammar.Syntax.Sequence;
import dev.millrace.tests.grammar.Syntax.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads the notation of H2's help. H2's own reader, org.h2.bnf, drops the blanks that literals depend on. */
final class SyntaxParser {
    private static final String REPETITION = "\\[,? ?\\.\\.\\. ?]";
    private static final String RANGE = "\\b\\w-\\w\\b";
    private static final String COMMON = "'\\['|'\\]'|" + REPETITION + "|\\|\\||\\w+|.";
    private static final Pattern HELP_TOKEN = Pattern.compile(RANGE + "|" + COMMON);
    /** The vocabulary adds topics, escapes, and string literals in which nothing has a meaning. */
    private static final Pattern VOCABULARY_TOKEN = Pattern.compile("`[^`]+`|\\\\.|'[^']*'|" + COMMON);

    private static final Set<String> ENDS = Set.of("|", "]", "}");

    private final Deque<String> tokens = new ArrayDeque<>();
    private String keyword = "";

    private SyntaxParser(Pattern token, String text) {
        token.matcher(text).results().map(MatchResult::group).forEach(tokens::add);
    }

    static Syntax ofHelp(String text) {
        return new SyntaxParser(HELP_TOKEN, text).whole(text);
    }

    static Syntax ofVocabulary(String text) {
        return new SyntaxParser(VOCABULARY_TOKEN, text).whole(text);
    }

    private Syntax whole(String text) {
        Syntax syntax = oneOf(alternatives());
        if (!tokens.isEmpty()) {
            throw new IllegalArgumentException("Unbalanced brackets in " + text);
        }
        return syntax;
    }

    private List<Syntax> alternatives() {
        List<Syntax> alternatives = new ArrayList<>();
        do {
            skip(" ");
            alternatives.add(skip("~") ? new Nested(sequence()) : sequence());
        } while (skip("|"));
        return alternatives;
    }

    private Syntax sequence() {
        List<Syntax> parts = new ArrayList<>();
        while (!atEnd()) {
            boolean blank = skip(" ");
            if (atEnd()) {
                break;
            }
            String token = tokens.remove();
            if (token.matches(REPETITION)) {
                Text separator = new Text((token.contains(",") ? "," : "") + (blank ? " " : ""));
                parts.add(optional(List.of(new Sequence(List.of(separator, parts.get(parts.size() - 1))))));
                continue;
            }
            if (blank) {
                parts.add(new Text(" "));
            }
            parts.add(element(token));
        }
        return new Sequence(parts);
    }

    private Syntax element(String token) {
        return switch (token) {
            case "[" -> optional(alternativesUpTo("]"));
            case "{" -> oneOf(alternativesUpTo("}"));
            case "'['", "']'" -> new Text(token.substring(1, 2));
            case "\\n" -> new Text("\n");
            case "\\s" -> new Text(" ");
            default -> word(token);
        };
    }

    private Syntax word(String token) {
        if (token.matches(RANGE)) {
            return new Choice(List.of(new Text(token.substring(0, 1)), new Text(token.substring(2))));
        }
        char first = token.charAt(0);
        if (first == '`' || Character.isLowerCase(first)) {
            Reference reference = new Reference(token, keyword);
            keyword = "";
            return reference;
        }
        if (Character.isUpperCase(first)) {
            keyword = token;
        }
        return new Text(first == '\\' ? token.substring(1) : token);
    }

    private List<Syntax> alternativesUpTo(String closing) {
        List<Syntax> alternatives = alternatives();
        if (!skip(closing)) {
            throw new IllegalArgumentException("No " + closing + " after " + alternatives);
        }
        return alternatives;
    }

    private static Syntax oneOf(List<Syntax> alternatives) {
        return alternatives.size() == 1 ? alternatives.get(0) : new Choice(alternatives);
    }

    private static Syntax optional(List<Syntax> present) {
        List<Syntax> alternatives = new ArrayList<>(present);
        alternatives.add(0, new Sequence(List.of()));
        return new Choice(alternatives);
    }

    private boolean atEnd() {
        return tokens.isEmpty() || ENDS.contains(tokens.element());
    }

    private boolean skip(String token) {
        boolean found = token.equals(tokens.peek());
        if (found) {
            tokens.remove();
        }
        return found;
    }
}
