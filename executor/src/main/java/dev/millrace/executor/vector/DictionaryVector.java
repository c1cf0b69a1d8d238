package dev.millrace.executor.vector;

import org.jspecify.annotations.Nullable;

/** Strings as codes into a dictionary. */
public final class DictionaryVector implements Vector {
    private final StringDictionary dictionary;
    private final int[] codes;

    public DictionaryVector(StringDictionary dictionary, int[] codes) {
        this.dictionary = dictionary;
        this.codes = codes;
    }

    public StringDictionary dictionary() {
        return dictionary;
    }

    public int[] codes() {
        return codes;
    }

    @Override
    public @Nullable Object get(int row) {
        return dictionary.entries()[codes[row]];
    }

    @Override
    public boolean isNull(int row) {
        return codes[row] == 0;
    }

    @Override
    public boolean mayHaveNulls() {
        return true;
    }

    @Override
    public Vector slice(int from, int count, VectorBuffer buffer) {
        if (from == 0) {
            return this;
        }
        int[] slice = buffer.codes(count);
        System.arraycopy(codes, from, slice, 0, count);
        return new DictionaryVector(dictionary, slice);
    }

    @Override
    public Vector gather(int[] rows, int count, VectorBuffer buffer) {
        int[] gathered = buffer.codes(count);
        for (int index = 0; index < count; index++) {
            gathered[index] = codes[rows[index]];
        }
        return new DictionaryVector(dictionary, gathered);
    }

    @Override
    public Packed packed() {
        return new Packed(codes, 0, 0, dictionary.size() - 1L, dictionary);
    }
}
