package dev.millrace.cli.compare;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a result as plain values, which outlive it and have a meaningful {@code equals}. */
final class Cells {
    private final ResultSet result;
    /** Which columns hold serialized objects, whose classes this JVM neither has nor should run. */
    private final boolean[] serialized;

    Cells(ResultSet result) throws SQLException {
        this.result = result;
        ResultSetMetaData metadata = result.getMetaData();
        serialized = new boolean[metadata.getColumnCount()];
        for (int index = 0; index < serialized.length; index++) {
            serialized[index] = metadata.getColumnType(index + 1) == Types.JAVA_OBJECT;
        }
    }

    /** The row that the result is on. */
    List<@Nullable Object> row() throws SQLException {
        List<@Nullable Object> row = new ArrayList<>(serialized.length);
        for (int position = 1; position <= serialized.length; position++) {
            row.add(cell(position));
        }
        return row;
    }

    private @Nullable Object cell(int position) throws SQLException {
        Object value = serialized[position - 1] ? result.getBytes(position) : result.getObject(position);
        if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().formatHex(bytes) + "'";
        }
        if (value instanceof Clob || value instanceof Blob) {
            return digest(result.getBinaryStream(position));
        }
        if (value instanceof Array array) {
            return nested(array.getResultSet());
        }
        return value instanceof ResultSet row ? nested(row) : value;
    }

    private static List<List<@Nullable Object>> nested(ResultSet rows) throws SQLException {
        try (rows) {
            Cells cells = new Cells(rows);
            List<List<@Nullable Object>> all = new ArrayList<>();
            while (rows.next()) {
                all.add(cells.row());
            }
            return all;
        }
    }

    /** A large object need not fit in memory. */
    private static String digest(InputStream content) throws SQLException {
        try (DigestInputStream stream = new DigestInputStream(content, MessageDigest.getInstance("SHA-256"))) {
            long length = stream.transferTo(OutputStream.nullOutputStream());
            return length + " bytes with SHA-256 "
                    + HexFormat.of().formatHex(stream.getMessageDigest().digest());
        } catch (IOException | NoSuchAlgorithmException e) {
            throw new SQLException("A large object cannot be read: " + e.getMessage(), e);
        }
    }
}
