package dev.millrace.planner.explain;

/** The forms of a {@link Report}. */
public enum ExplainFormat {
    TEXT,
    JSON,
    DOT;

    public String render(Report report) {
        return switch (this) {
            case TEXT -> TextFormat.render(report);
            case JSON -> JsonFormat.render(report);
            case DOT -> DotFormat.render(report);
        };
    }
}
