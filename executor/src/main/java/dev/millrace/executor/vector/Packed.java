package dev.millrace.executor.vector;

/**
 * The array behind a segment or a vector, for loops that read it in place. No value is NULL, apart from the code 0 of a
 * dictionary, and decimals all have the codec's scale.
 *
 * @param array of unsigned bytes, chars, ints or longs: each value's distance from the base
 * @param encoding a {@link LongCodec} or a {@link StringDictionary}
 */
public record Packed(Object array, long base, long min, long max, Object encoding) {}
