package dev.millrace.planner.ast;

/** A part of the syntax tree. Names are held as H2 stores them, after it has folded their letter case. */
public sealed interface Node
        permits Expression,
                Query,
                Query.Cte,
                SelectItem,
                FromItem,
                FromItem.Alias,
                SortItem,
                FetchClause,
                Window,
                Window.Frame,
                Window.Bound {
    /** Hands over all its keywords, names and children, in the order of SQL. Parentheses around it are not its job. */
    void writeTo(NodeWriter out);
}
