package dev.millrace.driver.h2.storage;

import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.store.KeyRange;
import dev.millrace.executor.store.RowCollector;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.planner.catalog.ColumnPart;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.h2.compress.CompressDeflate;
import org.h2.compress.CompressLZF;
import org.h2.compress.Compressor;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.db.ValueDataType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's leaves from the file's bytes, on one thread. That spares making an object of every value, and leaves
 * H2's page cache to the application. It declines a leaf with uncommitted entries, and any that is not exactly as
 * expected: H2 then reads that itself, and so raises its own error for a damaged one.
 *
 * <p>A leaf has a header, then optionally compressed all keys, one byte that is 0 unless each entry has a header too, and the entries.
 */
final class LeafDecoder {
    /** The flags of an entry's header that say that it has a row, and a number. The others are for uncommitted entries. */
    private static final int HAS_ROW = 4;

    private static final int HAS_NUMBER = 2;

    private final MVMap<Long, ?> map;
    private final RowDecoder rows;
    private final RowCollector into;
    private long[] keys = {};

    /** The entries of a leaf, up to a position. */
    private record Content(PageBytes in, int end) {}

    private LeafDecoder(MVMap<Long, ?> map, ValueDataType format, RowCollector into) {
        this.map = map;
        this.rows = new RowDecoder(format, into);
        this.into = into;
    }

    /** Null if the table is not in a file. */
    static @Nullable LeafDecoder of(MVMap<Long, ?> map, RowCollector into) {
        ValueDataType format = map.getStore().isPersistent() ? H2Files.rowFormat(map) : null;
        boolean distinct = Arrays.stream(into.columns())
                        .map(ColumnPart::columnAt)
                        .distinct()
                        .count()
                == into.columns().length;
        return format == null || !distinct ? null : new LeafDecoder(map, format, into);
    }

    /**
     * Adds the leaf's rows within the range, or else nothing.
     *
     * @param entries how many its parent says that it has
     */
    boolean tryRead(long position, long entries, KeyRange range) {
        int before = into.size();
        try {
            Content content = open(position, entries);
            if (content != null && readRows(content, (int) entries, range)) {
                return true;
            }
        } catch (MemoryRefusedException | QueryCancelledException stop) {
            throw stop;
        } catch (RuntimeException unexpected) {
            // H2's reader has the last word on what is wrong.
        }
        into.truncate(before);
        return false;
    }

    /** Checks all that H2 does; null if anything is amiss. */
    private @Nullable Content open(long position, long entries) {
        ByteBuffer buffer = H2Files.pageBytes(map.getStore().getFileStore(), position);
        int start = buffer.arrayOffset() + buffer.position();
        PageBytes in = new PageBytes(buffer.array(), start);
        int length = (int) in.fixed(Integer.BYTES);
        int check = DataUtils.getCheckValue(DataUtils.getPageChunkId(position))
                ^ DataUtils.getCheckValue(DataUtils.getPageOffset(position))
                ^ DataUtils.getCheckValue(length);
        if (length > buffer.remaining()
                || in.fixed(Short.BYTES) != (short) check
                || in.varInt() < 0
                || in.varInt() != map.getId()
                || in.varInt() != entries) {
            return null;
        }
        int type = in.unsignedByte();
        if ((type & 1) != DataUtils.PAGE_TYPE_LEAF) {
            return null;
        }
        Content content = new Content(in, start + length);
        return (type & DataUtils.PAGE_COMPRESSED) == 0 ? content : expanded(content, type);
    }

    private static Content expanded(Content compressed, int type) {
        boolean high = (type & DataUtils.PAGE_COMPRESSED_HIGH) == DataUtils.PAGE_COMPRESSED_HIGH;
        Compressor compressor = high ? new CompressDeflate() : new CompressLZF();
        PageBytes in = compressed.in();
        int saved = in.varInt();
        int length = compressed.end() - in.position();
        byte[] plain = new byte[length + saved];
        compressor.expand(in.array(), in.position(), length, plain, 0, plain.length);
        return new Content(new PageBytes(plain, 0), plain.length);
    }

    private boolean readRows(Content content, int count, KeyRange range) {
        PageBytes in = content.in();
        keys = keys.length < count ? new long[count] : keys;
        for (int index = 0; index < count; index++) {
            keys[index] = in.varLong();
        }
        boolean hasHeaders = in.unsignedByte() != 0;
        for (int index = 0; index < count; index++) {
            if (hasHeaders && !skipHeaderOfCommittedRow(in)) {
                return false;
            }
            if (keys[index] >= range.from() && keys[index] <= range.to()) {
                into.addRow(keys[index]);
                rows.read(keys[index], in);
            } else {
                rows.skip(in);
            }
        }
        return in.position() == content.end();
    }

    /** Before H2 2.5, entries have headers only in a leaf with an uncommitted one. */
    private static boolean skipHeaderOfCommittedRow(PageBytes in) {
        int flags = in.unsignedByte();
        if (flags == (HAS_ROW | HAS_NUMBER)) {
            in.varLong();
        }
        return H2Files.numbersEntries() && (flags & ~HAS_NUMBER) == HAS_ROW;
    }
}
