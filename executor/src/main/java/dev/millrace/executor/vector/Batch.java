package dev.millrace.executor.vector;

import java.util.Arrays;

/** Some rows, about 2,048 at most, on their way through a pipeline. */
public final class Batch {
    private final BatchColumn[] columns;
    private final int size;
    private final Object identity = new Object();

    public Batch(BatchColumn[] columns, int size) {
        this.columns = columns;
        this.size = size;
    }

    public static Batch of(int size, Vector... vectors) {
        BatchColumn[] columns = new BatchColumn[vectors.length];
        Arrays.setAll(columns, column -> new BatchColumn(vectors[column]));
        return new Batch(columns, size);
    }

    /** Some rows of several sources, with one buffer for each. */
    public static Batch over(ColumnData[] sources, Selection rows, int size, VectorBuffer[] buffers) {
        BatchColumn[] columns = new BatchColumn[sources.length];
        for (int column = 0; column < columns.length; column++) {
            columns[column] = new BatchColumn(sources[column], rows, buffers[column]);
        }
        return new Batch(columns, size);
    }

    public int size() {
        return size;
    }

    /** Tells this batch from any other, for one who must not keep all its columns alive. */
    public Object identity() {
        return identity;
    }

    public int width() {
        return columns.length;
    }

    public BatchColumn column(int index) {
        return columns[index];
    }

    public Vector vector(int index) {
        return columns[index].vector();
    }

    public Vector[] vectors(int[] indexes) {
        Vector[] vectors = new Vector[indexes.length];
        for (int index = 0; index < vectors.length; index++) {
            vectors[index] = vector(indexes[index]);
        }
        return vectors;
    }

    /** The same rows with the listed columns. */
    public Batch project(int[] indexes) {
        BatchColumn[] projected = new BatchColumn[indexes.length];
        for (int index = 0; index < projected.length; index++) {
            projected[index] = columns[indexes[index]];
        }
        return new Batch(projected, size);
    }

    /** The columns of this batch, followed by those of another of the same size. */
    public Batch beside(Batch other) {
        BatchColumn[] both = Arrays.copyOf(columns, columns.length + other.columns.length);
        System.arraycopy(other.columns, 0, both, columns.length, other.columns.length);
        return new Batch(both, size);
    }
}
