package dev.millrace.executor.fuse;

/**
 * One instruction in the body of a loop. It has up to three operands, which number earlier steps, arrays or constants. A
 * step yields a long, an index, or nothing.
 */
enum Step {
    /** The long constant {@code a}. */
    CONSTANT,

    /** The index that is the row's position plus the constant {@code a}. */
    ADJACENT,
    /** The index that the int array {@code a} has at the row's position. */
    LISTED,
    /** The long {@code a} as an index. */
    INDEX,

    /** The element of the array {@code a} at the index {@code b}, as a long. Bytes are unsigned. */
    READ_BYTE,
    READ_CHAR,
    READ_INT,
    READ_LONG,

    ADD,
    SUBTRACT,
    MULTIPLY,
    AND,
    OR,

    /** The long {@code a} shifted by the lowest six bits of the long {@code b}. */
    SHIFT_LEFT,
    /** The long {@code a} divided by 64, if it is not negative. */
    WORD,
    NOT,
    /** -1 if the long {@code a} is negative, else 0. */
    SIGN,

    /** Writes the long {@code b} to the array {@code a} at the row's position. */
    WRITE_INT,
    WRITE_LONG,
    /** Adds the long {@code c} to the element of the long array {@code a} at the index {@code b}. */
    ACCUMULATE,
    /** Adds the long {@code b} of all rows to the first element of the long array {@code a}. */
    TOTAL,
    /** Appends the row's position to the int array {@code a} if the long {@code b} is negative. */
    SELECT,
    /** The same by a branch, which is faster where few rows take it. */
    SELECT_FEW;

    @SuppressWarnings("EnumOrdinal") // A shape is never stored.
    int number() {
        return ordinal();
    }
}
