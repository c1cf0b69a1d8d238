package dev.millrace.planner.ast;

/** One key of an ORDER BY. */
public record SortItem(Expression key, boolean descending, Nulls nulls) implements Node {
    /** Where NULL goes. */
    public enum Nulls {
        DEFAULT,
        FIRST,
        LAST
    }

    @Override
    public void writeTo(NodeWriter out) {
        out.key(key).textIf(descending, " DESC").textIf(nulls != Nulls.DEFAULT, " NULLS " + nulls);
    }
}
