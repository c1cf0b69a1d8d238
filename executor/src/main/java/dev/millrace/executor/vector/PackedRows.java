package dev.millrace.executor.vector;

/** A column, as some rows of an array. */
public record PackedRows(Packed data, Selection rows) implements BoundedValues {
    @Override
    public Object encoding() {
        return data.encoding();
    }

    @Override
    public long min() {
        return data.min();
    }

    @Override
    public long max() {
        return data.max();
    }
}
