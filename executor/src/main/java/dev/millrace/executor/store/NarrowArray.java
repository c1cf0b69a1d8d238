package dev.millrace.executor.store;

import java.util.stream.IntStream;

/** Non-negative numbers in the narrowest primitive array that holds them. */
final class NarrowArray {
    private final Object array;
    private final long bytes;

    /** Stores each value's distance from the base. */
    NarrowArray(long[] values, int count, long base, long largestDistance) {
        int width = Math.max(1, Long.BYTES - Long.numberOfLeadingZeros(largestDistance) / Byte.SIZE);
        if (width == 1) {
            byte[] narrow = new byte[count];
            for (int row = 0; row < count; row++) {
                narrow[row] = (byte) (values[row] - base);
            }
            array = narrow;
        } else if (width == 2) {
            char[] narrow = new char[count];
            for (int row = 0; row < count; row++) {
                narrow[row] = (char) (values[row] - base);
            }
            array = narrow;
        } else if (largestDistance >= 0 && largestDistance <= Integer.MAX_VALUE) {
            width = Integer.BYTES;
            array = IntStream.range(0, count)
                    .map(row -> (int) (values[row] - base))
                    .toArray();
        } else {
            width = Long.BYTES;
            array = IntStream.range(0, count)
                    .mapToLong(row -> values[row] - base)
                    .toArray();
        }
        bytes = (long) width * count;
    }

    long bytes() {
        return bytes;
    }

    void slice(int from, int count, long base, long[] into) {
        if (array instanceof byte[] narrow) {
            for (int row = 0; row < count; row++) {
                into[row] = base + (narrow[from + row] & 0xFF);
            }
        } else if (array instanceof char[] narrow) {
            for (int row = 0; row < count; row++) {
                into[row] = base + narrow[from + row];
            }
        } else if (array instanceof int[] narrow) {
            for (int row = 0; row < count; row++) {
                into[row] = base + narrow[from + row];
            }
        } else {
            long[] wide = (long[]) array;
            for (int row = 0; row < count; row++) {
                into[row] = base + wide[from + row];
            }
        }
    }

    void gather(int[] rows, int count, long base, long[] into) {
        if (array instanceof byte[] narrow) {
            for (int index = 0; index < count; index++) {
                into[index] = base + (narrow[rows[index]] & 0xFF);
            }
        } else if (array instanceof char[] narrow) {
            for (int index = 0; index < count; index++) {
                into[index] = base + narrow[rows[index]];
            }
        } else if (array instanceof int[] narrow) {
            for (int index = 0; index < count; index++) {
                into[index] = base + narrow[rows[index]];
            }
        } else {
            long[] wide = (long[]) array;
            for (int index = 0; index < count; index++) {
                into[index] = base + wide[rows[index]];
            }
        }
    }

    /** For numbers below 65,536, as is the next method. */
    void slice(int from, int count, int[] into) {
        if (array instanceof byte[] narrow) {
            for (int row = 0; row < count; row++) {
                into[row] = narrow[from + row] & 0xFF;
            }
        } else {
            char[] narrow = (char[]) array;
            for (int row = 0; row < count; row++) {
                into[row] = narrow[from + row];
            }
        }
    }

    void gather(int[] rows, int count, int[] into) {
        if (array instanceof byte[] narrow) {
            for (int index = 0; index < count; index++) {
                into[index] = narrow[rows[index]] & 0xFF;
            }
        } else {
            char[] narrow = (char[]) array;
            for (int index = 0; index < count; index++) {
                into[index] = narrow[rows[index]];
            }
        }
    }
}
