package dev.millrace.cli.shell;

import dev.millrace.cli.console.CellText;
import dev.millrace.cli.console.Messages;
import java.io.PrintWriter;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jline.utils.AttributedString;

/** Prints rows as a table. No value is cut, and a result of any length is printed as it is read. */
final class ResultTable {
    /** The widths come from this many rows; a wider value after them pushes the rest of its row to the right. */
    private static final int MEASURED_ROWS = 1_000;

    private static final Set<Integer> NUMBERS = Set.of(
            Types.TINYINT,
            Types.SMALLINT,
            Types.INTEGER,
            Types.BIGINT,
            Types.NUMERIC,
            Types.DECIMAL,
            Types.REAL,
            Types.FLOAT,
            Types.DOUBLE);

    private final PrintWriter out;
    private final ResultSet result;
    private final List<String> labels = new ArrayList<>();
    private final List<CellText> texts = new ArrayList<>();
    private final int[] types;
    private final int[] widths;

    ResultTable(PrintWriter out, ResultSet result) throws SQLException {
        this.out = out;
        this.result = result;
        ResultSetMetaData metadata = result.getMetaData();
        types = new int[metadata.getColumnCount()];
        widths = new int[types.length];
        for (int index = 0; index < types.length; index++) {
            labels.add(Messages.printable(metadata.getColumnLabel(index + 1)));
            texts.add(CellText.of(metadata, index + 1));
            types[index] = metadata.getColumnType(index + 1);
        }
    }

    /** Prints until the rows end or {@code stop} says so, and returns how many there were. */
    long print(BooleanSupplier stop) throws SQLException {
        List<List<String>> measured = new ArrayList<>();
        while (measured.size() < MEASURED_ROWS && result.next()) {
            measured.add(cells());
        }
        widen(labels);
        measured.forEach(this::widen);
        printRow(labels);
        out.println(Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-")));
        measured.forEach(this::printRow);
        long count = measured.size();
        while (count >= MEASURED_ROWS && !stop.getAsBoolean() && result.next()) {
            printRow(cells());
            count++;
        }
        return count;
    }

    private List<String> cells() throws SQLException {
        List<String> cells = new ArrayList<>();
        for (int position = 1; position <= types.length; position++) {
            String text = texts.get(position - 1).read(result, position);
            cells.add(text == null ? "NULL" : Messages.printable(text));
        }
        return cells;
    }

    private void widen(List<String> row) {
        for (int index = 0; index < widths.length; index++) {
            int widest =
                    row.get(index).lines().mapToInt(ResultTable::width).max().orElse(0);
            widths[index] = Math.max(widths[index], widest);
        }
    }

    /** A value with line feeds takes several lines. */
    private void printRow(List<String> row) {
        List<List<String>> cells =
                row.stream().map(cell -> cell.lines().toList()).toList();
        int height = Math.max(1, cells.stream().mapToInt(List::size).max().orElse(0));
        for (int line = 0; line < height; line++) {
            StringJoiner text = new StringJoiner(" | ");
            for (int index = 0; index < widths.length; index++) {
                String part = line < cells.get(index).size() ? cells.get(index).get(line) : "";
                String padding = " ".repeat(Math.max(0, widths[index] - width(part)));
                text.add(NUMBERS.contains(types[index]) ? padding + part : part + padding);
            }
            out.println(text.toString().stripTrailing());
        }
    }

    /** In a terminal's cells, of which a Chinese character takes two. */
    private static int width(String text) {
        return text.chars().allMatch(character -> character < 0x7f)
                ? text.length()
                : new AttributedString(text).columnLength();
    }
}
