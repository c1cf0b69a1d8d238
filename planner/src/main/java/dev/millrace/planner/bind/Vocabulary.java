package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.expression.SqlTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the placeholders in a normalized query stand for. Equal things share a placeholder, so two expressions are
 * written alike exactly if their normalized texts are equal.
 */
final class Vocabulary {
    /** Stands for a unary minus. It is followed by a {@code *}, so that JSqlParser takes any run of signs. */
    static final String NEGATION = "negation";

    private final List<Object> entries = new ArrayList<>();
    private final Map<Object, Integer> positions = new HashMap<>();

    /** A call with keywords among its arguments, such as {@code EXTRACT(YEAR FROM x)}. */
    record SpecialCall(String function, SqlTemplate template) {}

    /** The placeholder of an identifier or a type. */
    String addName(String name) {
        return "n" + add(name);
    }

    String addCall(SpecialCall call) {
        return "n" + add(call);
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
        if (placeholder.length() < 2 || placeholder.charAt(0) != 'n' || !Character.isDigit(placeholder.charAt(1))) {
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
