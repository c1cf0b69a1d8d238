package dev.millrace.executor.evaluate;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.type.OpaqueValue;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct combinations of some vectors' values, from 0. Values are the same only if nothing tells them
 * apart, so 1.0 is not 1.00. The same combination may get several numbers, which only costs time.
 */
final class ValueIndex {
    private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;
    private static final int MOST_PROBES = 8;
    /** Each value takes two words: its number or hash, and its own scale or one of these tags. */
    private static final long NULL = 1L << 32;

    private static final long OBJECT = 2L << 32;

    private final Reservation memory;
    private final int width;
    /** Per number and column. The place after the last number holds the row that is being looked up. */
    private long[] words = {};

    private @Nullable Object[] objects = {};
    /** A number plus one; 0 if free. */
    private int[] slots = {};

    /** The same, by the last bits of a value. */
    private int[] recent = {};

    private int size;

    ValueIndex(int width, Reservation memory) {
        this.width = width;
        this.memory = memory;
    }

    /** Writes each row's number, lists the rows that brought a new one, and returns how many did. */
    int assign(Vector[] keys, int count, int[] numbers, int[] newRows) {
        makeRoom(size + count + 1);
        int before = size;
        LongVector lone = width == 1 && keys[0] instanceof LongVector longs ? longs : null;
        for (int row = 0; row < count; row++) {
            if (lone != null && recall(lone, row, numbers)) {
                continue;
            }
            for (int column = 0; column < width; column++) {
                put(keys[column], row, size * width + column);
            }
            int number = row > 0 && isSame(numbers[row - 1], size) ? numbers[row - 1] : findOrAdd(size);
            numbers[row] = number;
            if (lone != null) {
                recent[(int) lone.values()[row] & (recent.length - 1)] = number + 1;
            }
            if (number == size) {
                reserveObjects(number);
                newRows[size++ - before] = row;
            }
        }
        return size - before;
    }

    /** Days and other small numbers are nearly always found by their last bits alone. */
    private boolean recall(LongVector key, int row, int[] numbers) {
        long value = key.values()[row];
        int number = recent[(int) value & (recent.length - 1)] - 1;
        numbers[row] = number;
        return number >= 0 && words[2 * number] == value && words[2 * number + 1] == key.scale(row) && !key.isNull(row);
    }

    private void put(Vector key, int row, int place) {
        long number = 0;
        long tag = 0;
        if (key.isNull(row)) {
            tag = NULL;
        } else if (key instanceof LongVector longs) {
            number = longs.values()[row];
            tag = longs.scale(row);
        } else if (key instanceof DictionaryVector entries) {
            number = entries.codes()[row];
        } else {
            Object value = requireNonNull(key.get(row));
            objects[place] = value;
            // Comparing two of H2's values exactly would cost more than most calls.
            number = value instanceof OpaqueValue ? System.identityHashCode(value) : value.hashCode();
            tag = OBJECT;
        }
        words[2 * place] = number;
        words[2 * place + 1] = tag;
    }

    private boolean isSame(int first, int second) {
        for (int column = 0; column < width; column++) {
            int left = first * width + column;
            int right = second * width + column;
            if (words[2 * left] != words[2 * right] || words[2 * left + 1] != words[2 * right + 1]) {
                return false;
            }
            if (words[2 * left + 1] == OBJECT
                    && objects[left] != objects[right]
                    && (objects[left] instanceof OpaqueValue || !Objects.equals(objects[left], objects[right]))) {
                return false;
            }
        }
        return true;
    }

    /** An earlier number with the same values, or else this one. */
    private int findOrAdd(int number) {
        long hash = 0;
        for (int word = 2 * width * number; word < 2 * width * (number + 1); word++) {
            hash = (Long.rotateLeft(hash, Integer.SIZE) ^ words[word]) * MULTIPLIER;
        }
        for (int probe = 0; probe < MOST_PROBES; probe++) {
            int slot = ((int) (hash >>> Long.numberOfLeadingZeros(slots.length - 1)) + probe) & (slots.length - 1);
            if (slots[slot] == 0) {
                slots[slot] = number + 1;
                return number;
            }
            if (isSame(slots[slot] - 1, number)) {
                return slots[slot] - 1;
            }
        }
        return number;
    }

    private void reserveObjects(int number) {
        for (int place = number * width; place < (number + 1) * width; place++) {
            if (words[2 * place + 1] == OBJECT) {
                memory.reserve(ObjectVector.sizeOf(objects[place]));
            }
        }
    }

    private void makeRoom(int numbers) {
        if (2 * numbers <= slots.length) {
            return;
        }
        int capacity = Integer.highestOneBit(numbers) * 2;
        words = memory.resize(words, 2 * width * capacity);
        objects = memory.resize(objects, width * capacity);
        slots = memory.resize(slots, 2 * capacity);
        recent = memory.resize(recent, 2 * capacity);
        Arrays.fill(slots, 0);
        for (int number = 0; number < size; number++) {
            findOrAdd(number);
        }
    }
}
