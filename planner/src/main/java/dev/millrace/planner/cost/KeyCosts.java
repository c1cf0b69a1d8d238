package dev.millrace.planner.cost;

import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.SqlType;
import java.util.List;

/** How much more work values are as keys than plain integers, which follows from the form that the engine holds them in. */
final class KeyCosts {
    /** Up to so many distinct values, a column is sure to be held as codes. */
    private static final double CODED_VALUES = 2048;

    private static final double TWO_LONGS = 2;
    private static final double STRING = 4;
    private static final double OBJECT = 10;

    /** A search tree, with a call of H2's code at each level. */
    private static final double COMPARED_BY_H2 = 80;

    /** A sort compares values about as often as a tree does, and its own cost already counts that. */
    private static final double SORTED_BY_H2 = 10;

    private KeyCosts() {}

    /** The work of hashing a key, in integer columns. */
    static double hashing(List<? extends Scalar> key, double distinctKeys) {
        return key.stream()
                .mapToDouble(value -> hashing(value.type(), distinctKeys))
                .sum();
    }

    /** The factor on a sort by the keys. The first decides most of the order. */
    static double sorting(List<? extends Scalar> keys) {
        if (keys.isEmpty()) {
            return 1;
        }
        SqlType type = keys.get(0).type();
        return type.hasHashableValues() ? Math.sqrt(hashing(type, Double.MAX_VALUE)) : SORTED_BY_H2;
    }

    private static double hashing(SqlType type, double distinctKeys) {
        if (type.mayHaveDictionary()
                && (distinctKeys <= CODED_VALUES || type.name().equals("ENUM"))) {
            return 1;
        }
        return switch (type.kind()) {
            case UUID -> TWO_LONGS;
            case CHAR, VARCHAR -> STRING;
            case DECFLOAT -> OBJECT;
            case OPAQUE -> type.hasHashableValues() ? OBJECT : COMPARED_BY_H2;
            default -> 1;
        };
    }
}
