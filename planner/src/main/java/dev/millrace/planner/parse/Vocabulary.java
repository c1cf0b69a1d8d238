package dev.millrace.planner.parse;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.SqlTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the placeholders in a normalized query stand for. Equal things share a placeholder.
 */
final class Vocabulary {
    /** Stands for a unary minus. It is followed by a {@code *}, so that JSqlParser takes any run of signs. */
    static final String NEGATION = "negation";

    /** The special call, without arguments, for CURRENT_DATE and its kin. */
    static final String SESSION_VALUE = "SESSION VALUE";

    /** The special call, without arguments, whose template is the name of a variable. */
    static final String VARIABLE = "@";

    /** Stands for {@code &&}, since JSqlParser reads it as a predicate and H2 has no use for it. */
    static final String INTERSECTS = "RLIKE";

    /** {@code a IS JSON} and its kin are written as {@code a = f()}, with this special call. */
    static final String TYPE_TEST = "IS";

    /** {@code a ~ b} is written as {@code a || f() || b}, with this special call. */
    static final String MATCH = "~";

    /** The name of NTH_VALUE with FROM LAST, which no function of the user's can have without quotes. */
    static final String NTH_VALUE_FROM_LAST = "NTH_VALUE FROM LAST";

    private final List<Object> entries = new ArrayList<>();
    private final Map<Object, Integer> positions = new HashMap<>();

    /** A call with keywords among its arguments, such as {@code EXTRACT(YEAR FROM x)}. */
    record SpecialCall(String function, SqlTemplate template) {}

    /** A construct of any number of arguments that is passed to JSqlParser as a call. */
    enum Marker {
        ROW,
        ARRAY,
        ARRAY_QUERY,
        UNIQUE,
        VALUES,
        TABLE,
        UNNEST,
        UNNEST_WITH_ORDINALITY,
        /** Stands first in PARTITION BY, and holds the name of the window that this one extends. */
        PARENT_WINDOW,
        ANY,
        ALL,
        ANY_QUERY,
        ALL_QUERY,
        /** The select list that is written before VALUES and TABLE, to make queries of them. */
        IMPLIED_SELECT,
        /** Encloses the tests of a WHEN clause in a simple CASE. */
        WHEN,
        /** Encloses one such test that is the tail of a predicate. */
        CASE_TEST,
        /** Stands for the operand of that CASE. */
        CASE_OPERAND
    }

    static boolean isPlaceholder(String text) {
        return text.length() > 1 && text.charAt(0) == 'n' && Character.isDigit(text.charAt(1));
    }

    String addMarker(Marker marker) {
        return "n" + add(marker);
    }

    Optional<Marker> marker(String placeholder) {
        return lookUp(placeholder) instanceof Marker marker ? Optional.of(marker) : Optional.empty();
    }

    /** The placeholder of an identifier or a type. */
    String addName(String name) {
        return "n" + add(name);
    }

    String addCall(SpecialCall call) {
        return "n" + add(call);
    }

    String addList(LongLists.Items items) {
        return "n" + add(items);
    }

    Optional<LongLists.Items> list(String name) {
        return isPlaceholder(name) && lookUp(name) instanceof LongLists.Items items
                ? Optional.of(items)
                : Optional.empty();
    }

    String addLiteral(String sql) {
        return "'" + add(sql) + "'";
    }

    String name(String placeholder) {
        if (lookUp(placeholder) instanceof String name) {
            return name;
        }
        throw refuse("a function in place of a name");
    }

    Optional<SpecialCall> specialCall(String placeholder) {
        return lookUp(placeholder) instanceof SpecialCall call ? Optional.of(call) : Optional.empty();
    }

    /** The SQL of the literal whose placeholder has this content. */
    String literal(String content) {
        return (String) entries.get(Integer.parseInt(content));
    }

    private Object lookUp(String placeholder) {
        if (!isPlaceholder(placeholder)) {
            throw refuse(placeholder + " in this position");
        }
        return entries.get(Integer.parseInt(placeholder.substring(1)));
    }

    private int add(Object entry) {
        return positions.computeIfAbsent(entry, added -> {
            entries.add(added);
            return entries.size() - 1;
        });
    }
}
