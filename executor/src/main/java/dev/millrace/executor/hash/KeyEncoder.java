package dev.millrace.executor.hash;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gives each value of a key column a long, equal exactly for values that H2 finds equal, whatever their
 * representation. Numbers and dates stand for themselves. NULL and all other values get codes from a reserved band at
 * the bottom of the range.
 */
public final class KeyEncoder {
    private static final long NULL = Long.MIN_VALUE + 1;

    /** For a value that was never added; it equals no added one. */
    private static final long ABSENT = Long.MIN_VALUE;

    private static final long FIRST_INTERNED = NULL + 1;
    private static final long END_OF_BAND = Long.MIN_VALUE + (1L << 32);

    private final TypeKind kind;
    private final @Nullable LongCodec codec;
    private final ValueNumbers interned;
    private final boolean adds;
    private final Reservation memory;
    private final VectorBuffer buffer;
    private final VectorBuffer rescaling;
    private @Nullable StringDictionary translated;
    /** Per code of that dictionary, its key; 0 until it has been looked up. */
    private long[] translation = {};
    /** While all values have come from one dictionary, its codes tell them apart, and the map is not filled. */
    private boolean mapIsBehind;

    private int internedCount;

    /** An encoder that adds the values it meets. Both sides of a join must use the same type: see {@link #commonType}. */
    public KeyEncoder(SqlType type, Host host, Reservation memory) {
        this(
                type.kind(),
                LongCodec.of(type),
                new ValueNumbers(type.kind() == TypeKind.OPAQUE ? host.order(type) : null, memory),
                true,
                memory);
    }

    private KeyEncoder(
            TypeKind kind, @Nullable LongCodec codec, ValueNumbers interned, boolean adds, Reservation memory) {
        this.adds = adds;
        this.buffer = new VectorBuffer(memory);
        this.rescaling = new VectorBuffer(memory);
        this.kind = kind;
        this.codec = codec;
        this.interned = interned;
        this.memory = memory;
    }

    /** Of two types that compare directly, the one that holds the values of both. */
    public static SqlType commonType(SqlType left, SqlType right) {
        return left.kind().isExactNumber() && right.scale() > left.scale() ? right : left;
    }

    /** An encoder for another thread that only looks values up. Nothing may be added here from now on. */
    public KeyEncoder reader(Reservation scratch) {
        catchUp();
        return new KeyEncoder(kind, codec, interned, false, scratch);
    }

    /** Whether a key is a value's own number, and so means the same to any encoder of its type. */
    static boolean isPlain(long key) {
        return key >= END_OF_BAND;
    }

    /** Whether the vector's own longs are the keys of all its values but NULL. */
    boolean leavesUnchanged(Vector vector) {
        return codec != null
                && vector instanceof LongVector longs
                && longs.codec().scale() == codec.scale()
                && isPlain(longs.min());
    }

    /** The keys, valid until the next call and for as long as the vector is. */
    public long[] encode(Vector vector, int count) {
        if (codec != null && vector instanceof LongVector longs && longs.codec().scale() <= codec.scale()) {
            LongVector aligned = longs.rescaled(codec, count, rescaling);
            if (aligned != null) {
                return encodeLongs(aligned, count);
            }
        }
        long[] keys = buffer.longs(count);
        if (vector instanceof DictionaryVector strings) {
            encodeCodes(strings, count, keys);
        } else if (kind == TypeKind.VARCHAR && vector instanceof ObjectVector strings) {
            encodeStrings(strings.values(), count, keys);
        } else {
            Object previous = null;
            for (int row = 0; row < count; row++) {
                // A join repeats one row's values for all its matches.
                Object value = vector.get(row);
                keys[row] = row > 0 && value == previous ? keys[row - 1] : key(value);
                previous = value;
            }
        }
        return keys;
    }

    private long[] encodeLongs(LongVector vector, int count) {
        long[] values = vector.values();
        if (!vector.mayHaveNulls() && isPlain(vector.min())) {
            return values;
        }
        long[] keys = buffer.longs(count);
        for (int row = 0; row < count; row++) {
            keys[row] = vector.isNull(row) ? NULL : isPlain(values[row]) ? values[row] : key(vector.get(row));
        }
        return keys;
    }

    private void encodeStrings(@Nullable Object[] strings, int count, long[] keys) {
        catchUp();
        for (int row = 0; row < count; row++) {
            keys[row] = strings[row] instanceof String string ? interned.hash(string) : 0;
        }
        for (int row = 0; row < count; row++) {
            Object string = strings[row];
            if (row > 0 && string == strings[row - 1]) {
                keys[row] = keys[row - 1];
            } else {
                keys[row] = string == null ? NULL : intern(string, (int) keys[row]);
            }
        }
    }

    private void encodeCodes(DictionaryVector strings, int count, long[] keys) {
        StringDictionary dictionary = strings.dictionary();
        if (dictionary != translated) {
            catchUp();
            translation = memory.resize(translation, dictionary.size());
            Arrays.fill(translation, 0);
            translated = dictionary;
            mapIsBehind = adds && internedCount == 0;
        } else if (translation.length < dictionary.size()) {
            translation = memory.resize(translation, dictionary.size());
        }
        if (!dictionary.hasDistinctValues(kind)) {
            catchUp();
        }
        int[] codes = strings.codes();
        for (int row = 0; row < count; row++) {
            int code = codes[row];
            if (translation[code] == 0) {
                translation[code] =
                        mapIsBehind && !strings.isNull(row) ? FIRST_INTERNED + internedCount++ : key(strings.get(row));
            }
            keys[row] = translation[code];
        }
    }

    private void catchUp() {
        if (!mapIsBehind) {
            return;
        }
        mapIsBehind = false;

        @Nullable String[] entries = requireNonNull(translated).entries();
        for (int code = 1; code < translation.length; code++) {
            if (translation[code] != 0) {
                Object canonical = ValueOrder.canonical(kind, requireNonNull(entries[code]));
                interned.add(canonical, interned.hash(canonical), (int) (translation[code] - FIRST_INTERNED));
            }
        }
    }

    private long key(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        if (codec != null && codec.fits(value) && isPlain(codec.encode(value))) {
            return codec.encode(value);
        }
        catchUp();
        Object canonical = ValueOrder.canonical(kind, value);
        return intern(canonical, interned.hash(canonical));
    }

    private long intern(Object canonical, int hash) {
        int known = interned.find(canonical, hash);
        if (known != ValueNumbers.ABSENT || !adds) {
            return known == ValueNumbers.ABSENT ? ABSENT : FIRST_INTERNED + known;
        }
        if (kind != TypeKind.VARCHAR) {
            // The canonical form may be a copy, which nothing else accounts for.
            memory.reserve(ObjectVector.sizeOf(canonical));
        }
        interned.add(canonical, hash, internedCount);
        return FIRST_INTERNED + internedCount++;
    }
}
