package dev.millrace.planner.ast;

import org.jspecify.annotations.Nullable;

/** The OFFSET and the FETCH, LIMIT or TOP of a query. */
public record FetchClause(
        @Nullable Expression offset, @Nullable Expression count, boolean percent, boolean withTies) implements Node {
    public static final FetchClause NONE = new FetchClause(null, null, false, false);

    public boolean isAbsent() {
        return offset == null && count == null;
    }

    @Override
    public void writeTo(NodeWriter out) {
        out.clause(" OFFSET ", offset).textIf(offset != null, " ROWS");
        if (count != null) {
            out.clause(" FETCH FIRST ", count).textIf(percent, " PERCENT");
            out.text(withTies ? " ROWS WITH TIES" : " ROWS ONLY");
        }
    }
}
