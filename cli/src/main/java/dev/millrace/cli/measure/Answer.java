package dev.millrace.cli.measure;

import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A whole result, as an application sees it through {@link ResultSet#getObject(int)}. */
public record Answer(List<Column> columns, List<List<@Nullable Object>> rows) {
    /** The metadata of a result column. */
    public record Column(String label, String type, int precision, int scale) {
        @Override
        public String toString() {
            return label + " " + type + "(" + precision + "," + scale + ")";
        }
    }

    /** Fetches every cell. */
    public static Answer read(ResultSet result) throws SQLException {
        return read(result, Integer.MAX_VALUE);
    }

    /** Fetches every cell of the first rows. */
    public static Answer read(ResultSet result, int mostRows) throws SQLException {
        List<Column> columns = columns(result.getMetaData());
        List<List<@Nullable Object>> rows = new ArrayList<>();
        while (rows.size() < mostRows && result.next()) {
            List<@Nullable Object> row = new ArrayList<>(columns.size());
            for (int position = 1; position <= columns.size(); position++) {
                row.add(result.getObject(position));
            }
            rows.add(row);
        }
        return new Answer(columns, rows);
    }

    public static List<Column> columns(ResultSetMetaData metadata) throws SQLException {
        List<Column> columns = new ArrayList<>();
        for (int position = 1; position <= metadata.getColumnCount(); position++) {
            columns.add(new Column(
                    metadata.getColumnLabel(position),
                    metadata.getColumnTypeName(position),
                    metadata.getPrecision(position),
                    metadata.getScale(position)));
        }
        return columns;
    }

    /** With each CLOB as its text, which must be read while the result is open. */
    Answer withClobsRead() throws SQLException {
        for (int column = 0; column < columns.size(); column++) {
            if (columns.get(column).type().equals("CHARACTER LARGE OBJECT")) {
                for (List<@Nullable Object> row : rows) {
                    if (row.get(column) instanceof Clob text) {
                        row.set(column, text.getSubString(1, (int) text.length()));
                    }
                }
            }
        }
        return this;
    }

    /** The positions of a query's sort columns, from 0. */
    List<Integer> indexesOf(List<String> labels) {
        return labels.equals(Query.TOTAL_ORDER)
                ? IntStream.range(0, columns.size()).boxed().toList()
                : labels.stream().map(this::indexOf).toList();
    }

    private int indexOf(String label) {
        for (int index = 0; index < columns.size(); index++) {
            if (columns.get(index).label().equalsIgnoreCase(label)) {
                return index;
            }
        }
        throw new IllegalArgumentException("No column " + label + " among " + columns);
    }
}
