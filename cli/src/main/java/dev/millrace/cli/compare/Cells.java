package dev.millrace.cli.compare;

import dev.millrace.cli.console.CellText;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a result as plain values, which outlive it and have a meaningful {@code equals}. */
final class Cells {
    /** Of a large object with more characters or bytes, only a digest is kept. */
    private static final int LONGEST_KEPT = 60;

    private static final DateTimeFormatter TIMESTAMP_WITH_ZONE = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendOffset("+HH:mm:ss", "+00")
            .toFormatter(Locale.ROOT);

    private final ResultSet result;
    private final List<Reader> readers = new ArrayList<>();

    private interface Reader {
        @Nullable
        Object read() throws SQLException;
    }

    Cells(ResultSet result) throws SQLException {
        this.result = result;
        ResultSetMetaData metadata = result.getMetaData();
        for (int position = 1; position <= metadata.getColumnCount(); position++) {
            readers.add(reader(metadata, position));
        }
    }

    /** The row that the result is on. */
    List<@Nullable Object> row() throws SQLException {
        List<@Nullable Object> row = new ArrayList<>(readers.size());
        for (Reader reader : readers) {
            row.add(reader.read());
        }
        return row;
    }

    /** A cell as the shell would print it. */
    static String text(@Nullable Object cell) {
        if (cell instanceof BigDecimal decimal && decimal.scale() > 0) {
            return decimal.toPlainString();
        }
        if (cell instanceof OffsetDateTime time) {
            return time.format(TIMESTAMP_WITH_ZONE);
        }
        return cell instanceof Boolean truth ? (truth ? "TRUE" : "FALSE") : Objects.toString(cell, "NULL");
    }

    /**
     * Most types are read as text, since their Java objects lose digits, as a Time does, or are not to be made at all: this
     * JVM neither has the class of a serialized object, nor should run it.
     */
    private Reader reader(ResultSetMetaData metadata, int position) throws SQLException {
        CellText text = CellText.of(metadata, position);
        if (metadata.getColumnTypeName(position).equals("DECFLOAT")) {
            return () -> decimalFloat(result.getString(position));
        }
        return switch (metadata.getColumnType(position)) {
            case Types.TINYINT,
                    Types.SMALLINT,
                    Types.INTEGER,
                    Types.BIGINT,
                    Types.NUMERIC,
                    Types.DECIMAL,
                    Types.REAL,
                    Types.FLOAT,
                    Types.DOUBLE,
                    Types.BOOLEAN,
                    Types.TIMESTAMP_WITH_TIMEZONE -> () -> result.getObject(position);
            case Types.CLOB, Types.BLOB ->
                () -> isLong(result.getObject(position))
                        ? digest(result.getBinaryStream(position))
                        : text.read(result, position);
            default -> () -> text.read(result, position);
        };
    }

    /** NaN and the infinities are no BigDecimal. */
    private static @Nullable Object decimalFloat(@Nullable String text) {
        return text != null && Character.isDigit(text.charAt(text.length() - 1)) ? new BigDecimal(text) : text;
    }

    private static boolean isLong(@Nullable Object large) throws SQLException {
        return (large instanceof Clob characters && characters.length() > LONGEST_KEPT)
                || (large instanceof Blob bytes && bytes.length() > LONGEST_KEPT);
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
