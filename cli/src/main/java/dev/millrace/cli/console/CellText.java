package dev.millrace.cli.console;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** How the values of a column are written. H2's own text would garble bytes, and fails on a serialized object. */
public enum CellText {
    CHARACTERS,
    BYTES,
    ARRAY,
    ROW,
    /** H2's text says all. */
    PLAIN;

    public static CellText of(ResultSetMetaData metadata, int position) throws SQLException {
        String name = metadata.getColumnTypeName(position);
        return switch (metadata.getColumnType(position)) {
            case Types.CHAR, Types.VARCHAR, Types.CLOB -> CHARACTERS;
            case Types.BINARY -> name.equals("UUID") ? PLAIN : BYTES;
            case Types.VARBINARY, Types.BLOB, Types.JAVA_OBJECT -> BYTES;
            case Types.ARRAY -> ARRAY;
            default -> name.startsWith("ROW") ? ROW : name.startsWith("ENUM") ? CHARACTERS : PLAIN;
        };
    }

    /** Null for NULL. */
    public @Nullable String read(ResultSet result, int position) throws SQLException {
        return switch (this) {
            case CHARACTERS, PLAIN -> result.getString(position);
            case BYTES -> hex(result.getBytes(position));
            case ARRAY -> result.getObject(position) instanceof Array array ? elements(array.getResultSet()) : null;
            case ROW -> result.getObject(position) instanceof ResultSet row ? fields(row) : null;
        };
    }

    private static @Nullable String hex(byte @Nullable [] bytes) {
        return bytes == null ? null : "X'" + HexFormat.of().formatHex(bytes) + "'";
    }

    /** @param array has a row for each element, with its index and its value */
    private static String elements(ResultSet array) throws SQLException {
        try (array) {
            StringJoiner text = new StringJoiner(", ", "[", "]");
            while (array.next()) {
                text.add(nested(array, 2));
            }
            return text.toString();
        }
    }

    private static String fields(ResultSet row) throws SQLException {
        try (row) {
            StringJoiner text = new StringJoiner(", ", "ROW (", ")");
            row.next();
            for (int position = 1; position <= row.getMetaData().getColumnCount(); position++) {
                text.add(nested(row, position));
            }
            return text.toString();
        }
    }

    /** Without quotes, a comma in a string would look like the end of an element. */
    private static String nested(ResultSet result, int position) throws SQLException {
        CellText kind = of(result.getMetaData(), position);
        String text = kind.read(result, position);
        if (text == null) {
            return "NULL";
        }
        return kind == CHARACTERS ? "'" + text.replace("'", "''") + "'" : text;
    }
}
