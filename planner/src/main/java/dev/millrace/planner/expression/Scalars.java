package dev.millrace.planner.expression;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Walks and rewrites scalar expressions. */
public final class Scalars {
    private Scalars() {}

    /** The symbols that an expression reads, in order of appearance. */
    public static Set<Symbol> symbols(Scalar scalar) {
        Set<Symbol> symbols = new LinkedHashSet<>();
        collectSymbols(scalar, symbols);
        return symbols;
    }

    public static Set<Symbol> symbols(Collection<? extends Scalar> scalars) {
        Set<Symbol> symbols = new LinkedHashSet<>();
        scalars.forEach(scalar -> collectSymbols(scalar, symbols));
        return symbols;
    }

    public static void collectSymbols(Scalar scalar, Collection<Symbol> into) {
        if (scalar instanceof Symbol symbol) {
            into.add(symbol);
        } else if (scalar instanceof Call call) {
            for (Scalar argument : call.arguments()) {
                collectSymbols(argument, into);
            }
        }
    }

    /** Whether the expression, or any part of it, passes the test. */
    public static boolean contains(Scalar scalar, Predicate<Scalar> test) {
        if (test.test(scalar)) {
            return true;
        }
        if (scalar instanceof Call call) {
            for (Scalar argument : call.arguments()) {
                if (contains(argument, test)) {
                    return true;
                }
            }
        }
        return false;
    }

    public static boolean readsOnly(Scalar scalar, Collection<Symbol> available) {
        return !contains(scalar, part -> part instanceof Symbol symbol && !available.contains(symbol));
    }

    public static boolean readsAny(Scalar scalar, Collection<Symbol> symbols) {
        return contains(scalar, part -> part instanceof Symbol symbol && symbols.contains(symbol));
    }

    /** Whether the value is the same for all rows. */
    public static boolean isConstant(Scalar scalar) {
        return !contains(scalar, Symbol.class::isInstance);
    }

    /** Whether it is a literal, or will be one when its template has been filled in. */
    public static boolean isLiteral(Scalar scalar) {
        return scalar instanceof Literal || (scalar instanceof Slot slot && slot.isLiteral());
    }

    /** Whether the value may differ between two executions on the same data. */
    public static boolean readsSession(Scalar scalar) {
        return contains(scalar, part -> part instanceof Call call && call.is(Operation.SESSION_VALUE));
    }

    public static boolean runsUserCode(Scalar scalar) {
        return contains(scalar, part -> part instanceof Call call && call.is(Operation.USER_CODE));
    }

    public static Scalar substitute(Scalar scalar, Map<Symbol, ? extends Scalar> replacements) {
        return rewrite(scalar, part -> {
            Scalar replacement = part instanceof Symbol symbol ? replacements.get(symbol) : null;
            return replacement == null ? part : replacement;
        });
    }

    /** Applies the rule to every part, arguments first. Parts that it leaves alone keep their identity. */
    public static Scalar rewrite(Scalar scalar, UnaryOperator<Scalar> rule) {
        if (!(scalar instanceof Call call)) {
            return rule.apply(scalar);
        }
        List<Scalar> arguments = new ArrayList<>(call.arguments().size());
        for (Scalar argument : call.arguments()) {
            arguments.add(rewrite(argument, rule));
        }
        return rule.apply(Lists.sameElements(arguments, call.arguments()) ? call : call.withArguments(arguments));
    }

    /** {@code CASE WHEN condition THEN result ELSE otherwise END}, of the result's type. */
    public static Scalar when(Scalar condition, Scalar result, Scalar otherwise) {
        return new Call(Operation.CASE, List.of(condition, result, otherwise), result.type());
    }

    /** The value where the condition holds, and NULL elsewhere. */
    public static Scalar onlyIf(Scalar condition, Scalar value) {
        return when(condition, value, Literal.nullOf(value.type()));
    }

    /** The number of calls and leaves. */
    public static int size(Scalar scalar) {
        int size = 1;
        if (scalar instanceof Call call) {
            for (Scalar argument : call.arguments()) {
                size += size(argument);
            }
        }
        return size;
    }
}
