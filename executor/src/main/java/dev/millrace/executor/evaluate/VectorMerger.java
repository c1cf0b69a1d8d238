package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.TextBuilder;
import dev.millrace.executor.kernel.TextCursor;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.TextVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts vectors that each hold some rows of a batch together into one. */
final class VectorMerger {
    private final List<Part> parts = new ArrayList<>();
    private final VectorBuffer buffer;
    private final VectorBuffer rescaling;

    /** @param inPlace whether the values are at their rows already, rather than one after another */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Part(Vector values, int[] rows, int count, boolean inPlace) {
        int source(int index) {
            return inPlace ? rows[index] : index;
        }
    }

    /** @param buffer receives the result */
    VectorMerger(VectorBuffer buffer, VectorBuffer rescaling) {
        this.buffer = buffer;
        this.rescaling = rescaling;
    }

    void add(Vector values, int[] rows, int count) {
        parts.add(new Part(values, rows, count, false));
    }

    /** For a vector of the whole batch, of which only these rows count. */
    void addInPlace(Vector values, int[] rows, int count) {
        parts.add(new Part(values, rows, count, true));
    }

    /** The parts must cover each row once. */
    Vector merge(int size) {
        if (parts.size() == 1) {
            return parts.get(0).values();
        }
        LongCodec codec = commonCodec();
        Vector merged = codec == null ? mergeCodes(size) : mergeLongs(codec, size);
        if (merged != null) {
            return merged;
        }
        if (parts.stream().anyMatch(part -> part.values() instanceof TextVector)) {
            return mergeText(size);
        }
        @Nullable Object[] values = buffer.objects(size);
        for (Part part : parts) {
            for (int index = 0; index < part.count(); index++) {
                values[part.rows()[index]] = part.values().get(part.source(index));
            }
        }
        return new ObjectVector(values);
    }

    private Vector mergeText(int size) {
        int[] owners = buffer.codes(size);
        int[] sources = rescaling.codes(size);
        TextCursor[] cursors = new TextCursor[parts.size()];
        for (int number = 0; number < cursors.length; number++) {
            Part part = parts.get(number);
            cursors[number] = new TextCursor(part.values());
            for (int index = 0; index < part.count(); index++) {
                owners[part.rows()[index]] = part.values().isNull(part.source(index)) ? -1 : number;
                sources[part.rows()[index]] = part.source(index);
            }
        }
        TextBuilder text = new TextBuilder(size, buffer);
        for (int row = 0; row < size; row++) {
            if (owners[row] < 0) {
                text.setNull();
            } else {
                text.append(cursors[owners[row]].at(sources[row]));
            }
            text.endRow();
        }
        return text.build();
    }

    /** Null unless one dictionary has all values, as it often has a constant beside its column. */
    private @Nullable Vector mergeCodes(int size) {
        StringDictionary dictionary = null;
        for (Part part : parts) {
            dictionary = part.values() instanceof DictionaryVector coded ? coded.dictionary() : dictionary;
        }
        if (dictionary == null) {
            return null;
        }
        int[] codes = buffer.codes(size);
        for (Part part : parts) {
            if (part.values() instanceof DictionaryVector coded && coded.dictionary() == dictionary) {
                for (int index = 0; index < part.count(); index++) {
                    codes[part.rows()[index]] = coded.codes()[part.source(index)];
                }
            } else if (!scatterConstant(part, dictionary, codes)) {
                return null;
            }
        }
        return new DictionaryVector(dictionary, codes);
    }

    private static boolean scatterConstant(Part part, StringDictionary dictionary, int[] codes) {
        Object constant = part.values().get(part.source(0));
        int code = constant instanceof String ? dictionary.codeOf(constant, dictionary.size()) : 0;
        boolean fits = constant == null || code != 0;
        for (int index = 0; fits && index < part.count(); index++) {
            fits = part.values().get(part.source(index)) == constant;
            codes[part.rows()[index]] = code;
        }
        return fits;
    }

    private @Nullable LongCodec commonCodec() {
        LongCodec widest = null;
        for (Part part : parts) {
            if (!(part.values() instanceof LongVector longs)) {
                return null;
            }
            widest = widest == null || longs.codec().scale() > widest.scale() ? longs.codec() : widest;
        }
        return widest;
    }

    private @Nullable Vector mergeLongs(LongCodec codec, int size) {
        long[] values = buffer.longs(size);
        boolean anyNull = false;
        boolean mixed = false;
        for (Part part : parts) {
            LongVector longs = (LongVector) part.values();
            anyNull |= longs.mayHaveNulls();
            mixed |= longs.scales() != null || longs.codec() != codec;
        }
        boolean[] nulls = anyNull ? buffer.nulls(size) : null;
        byte[] scales = mixed ? buffer.scales(size) : null;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (Part part : parts) {
            LongVector source =
                    ((LongVector) part.values()).rescaled(codec, part.inPlace() ? size : part.count(), rescaling);
            if (source == null) {
                return null;
            }
            scatter(source, part, values, nulls, scales);
            min = Math.min(min, source.min());
            max = Math.max(max, source.max());
        }
        return new LongVector(codec, values, nulls, scales, min, max);
    }

    private static void scatter(
            LongVector source, Part part, long[] values, boolean @Nullable [] nulls, byte @Nullable [] scales) {
        int[] rows = part.rows();
        long[] from = source.values();
        for (int index = 0; index < part.count(); index++) {
            values[rows[index]] = from[part.source(index)];
        }
        for (int index = 0; nulls != null && index < part.count(); index++) {
            nulls[rows[index]] = source.isNull(part.source(index));
        }
        for (int index = 0; scales != null && index < part.count(); index++) {
            scales[rows[index]] = (byte) source.scale(part.source(index));
        }
    }
}
