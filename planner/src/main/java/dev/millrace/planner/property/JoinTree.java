package dev.millrace.planner.property;

/** One way to order the joins of a {@link JoinGraph}: a binary tree over sets of its vertices. */
public sealed interface JoinTree {
    /** One bit for each vertex below. */
    long vertices();

    /** A single vertex. */
    record Leaf(int vertex) implements JoinTree {
        @Override
        public long vertices() {
            return 1L << vertex;
        }
    }

    /** The join of two subtrees. */
    record Pair(JoinTree left, JoinTree right, long vertices) implements JoinTree {
        public Pair(JoinTree left, JoinTree right) {
            this(left, right, left.vertices() | right.vertices());
        }
    }
}
