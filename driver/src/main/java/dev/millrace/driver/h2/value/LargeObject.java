package dev.millrace.driver.h2.value;

import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.planner.catalog.ColumnPart;
import dev.millrace.planner.expression.LargeObjectCalls;
import dev.millrace.planner.type.OpaqueValue;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import org.h2.message.DbException;
import org.h2.value.Value;
import org.h2.value.ValueBlob;
import org.h2.value.ValueClob;
import org.h2.value.ValueLob;
import org.h2.value.lob.LobDataDatabase;
import org.h2.value.lob.LobDataInMemory;
import org.jspecify.annotations.Nullable;

/**
 * H2's handle of a CLOB or BLOB. A short value lies in its row, and so in the handle. A longer one is in H2's storage
 * under a number that is never used again, and can be read only by a statement whose snapshot has its row. A handle
 * may be kept longer, so no method of {@link Object} reads that storage.
 */
public record LargeObject(ValueLob value) implements OpaqueValue {

    public LargeObject {
        if (!(value.getLobData() instanceof LobDataInMemory || value.getLobData() instanceof LobDataDatabase)) {
            throw UnsupportedQueryException.refuse(ReasonCode.LARGE_OBJECT, "a large object outside the database");
        }
    }

    /** Sets a column of the collector's current row to the text or the length of a CLOB. */
    static void storePart(ValueClob clob, int column, RowCollector into) {
        if (ColumnPart.at(into.columns()[column]) == ColumnPart.LENGTH) {
            into.setLong(column, clob.charLength());
        } else {
            into.setCopy(column, LargeObjectCalls.READING_BYTES * clob.charLength(), clob::getString);
        }
    }

    /** A value for a sample, which outlives all snapshots. One in H2's storage is replaced by a text of its own. */
    public static Value sampled(ValueLob value, int length) {
        if (!(value.getLobData() instanceof LobDataDatabase stored)) {
            return value;
        }
        String number = Long.toString(stored.getLobId());
        byte[] text = (number + " ".repeat(length - number.length())).getBytes(StandardCharsets.UTF_8);
        return value instanceof ValueClob ? ValueClob.createSmall(text) : ValueBlob.createSmall(text);
    }

    @Override
    public long bytes() {
        return value.getMemory();
    }

    @Override
    public long readingBytes() {
        return LargeObjectCalls.READING_BYTES * (value instanceof ValueClob ? value.charLength() : value.octetLength());
    }

    @Override
    public @Nullable Object readText(TextFunction function) {
        return H2FailureException.guard(() -> {
                    try (Reader text = value.getReader()) {
                        return Optional.ofNullable(function.apply(text));
                    } catch (IOException e) {
                        throw DbException.convertIOException(e, null);
                    }
                })
                .orElse(null);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LargeObject that
                && value.getValueType() == that.value.getValueType()
                && number() == that.number()
                && Arrays.equals(content(), that.content());
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(number()) + Arrays.hashCode(content());
    }

    @Override
    public String toString() {
        return value.getTraceSQL();
    }

    private long number() {
        return value.getLobData() instanceof LobDataDatabase stored ? stored.getLobId() : -1;
    }

    private byte @Nullable [] content() {
        return value.getLobData() instanceof LobDataInMemory inRow ? inRow.getSmall() : null;
    }
}
