package dev.millrace.cli.console;

import java.util.List;
import java.util.stream.Collectors;

/** Lays out rows one at a time, in widths fixed beforehand, so that each can be shown as soon as it is known. */
public final class TextTable {
    private static final String GAP = "  ";

    private final List<Column> columns;

    /** A cell wider than its column is never cut: it pushes the rest of its row to the right. */
    public record Column(String heading, int width, boolean rightAligned) {
        public static Column left(String heading, int width) {
            return new Column(heading, Math.max(width, heading.length()), false);
        }

        public static Column right(String heading, int width) {
            return new Column(heading, Math.max(width, heading.length()), true);
        }

        private String pad(String cell) {
            String padding = " ".repeat(Math.max(0, width - cell.length()));
            return rightAligned ? padding + cell : cell + padding;
        }
    }

    public TextTable(Column... columns) {
        this(List.of(columns));
    }

    public TextTable(List<Column> columns) {
        this.columns = List.copyOf(columns);
    }

    public String heading() {
        return row(columns.stream().map(Column::heading).toArray(String[]::new));
    }

    public String rule() {
        return columns.stream().map(column -> "-".repeat(column.width())).collect(Collectors.joining(GAP));
    }

    /** Cells at the end may be left out. */
    public String row(String... cells) {
        StringBuilder line = new StringBuilder();
        for (int index = 0; index < cells.length; index++) {
            line.append(columns.get(index).pad(cells[index])).append(GAP);
        }
        return line.toString().stripTrailing();
    }
}
