package dev.millrace.executor.evaluate;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.executor.vector.VectorBuilder;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Computes something once per distinct value or dictionary entry, and only for those that rows really have: another
 * might raise an error that the query must not. It gives up where values seldom repeat.
 */
final class Memo {
    /** After so many hashed values, they must have been met again now and then. */
    private static final int TRIAL_VALUES = 1 << 14;

    private static final int MOST_HASHED_VALUES = 1 << 17;
    private static final int VALUES_PER_REPEAT = 8;
    /** An array over a dictionary is worth allocating only after a number of rows in proportion. */
    private static final int ENTRIES_PER_ROW_SEEN = 256;

    private final Call call;
    private final EvaluationContext context;
    private final VectorBuffer buffer;
    private @Nullable Contents contents;
    private long rowsSeen;
    private boolean givenUp;

    /** The work that is to be saved. */
    interface Computation {
        /** The results for the listed rows. */
        Vector apply(int[] rows, int count);
    }

    /** What is remembered while the keys' codecs and dictionaries stay the same. */
    private static final class Contents {
        final List<Object> encodings;
        final Reservation memory;
        final VectorBuilder results;
        final ValueIndex index;
        /** For a lone dictionary, in the place of the index: per code, its number plus one. */
        int[] numbersByCode = {};

        long rows;

        Contents(List<Object> encodings, Reservation memory) {
            this.encodings = encodings;
            this.memory = memory;
            this.results = new VectorBuilder(memory);
            this.index = new ValueIndex(encodings.size(), memory);
        }

        int assignByCode(DictionaryVector key, int count, int[] numbers, int[] newRows) {
            if (numbersByCode.length < key.dictionary().size()) {
                numbersByCode = memory.resize(numbersByCode, key.dictionary().size());
            }
            int[] codes = key.codes();
            int[] known = numbersByCode;
            int unknown = 0;
            for (int row = 0; row < count; row++) {
                numbers[row] = known[codes[row]] - 1;
                newRows[unknown] = row;
                unknown += numbers[row] >>> (Integer.SIZE - 1);
            }
            int added = 0;
            for (int index = 0; index < unknown; index++) {
                int row = newRows[index];
                if (known[codes[row]] == 0) {
                    newRows[added++] = row;
                    known[codes[row]] = results.size() + added;
                }
                numbers[row] = known[codes[row]] - 1;
            }
            return added;
        }
    }

    /** @param call what is computed */
    Memo(Call call, EvaluationContext context) {
        this.call = call;
        this.context = context;
        this.buffer = context.newBuffer();
    }

    /** The result for each row, valid until the next call; null if the caller has to compute them all. */
    @Nullable
    Vector evaluate(Vector[] keys, int count, Computation computation) {
        rowsSeen += count;
        // Strings that seldom repeat would only fill a dictionary.
        boolean codesResults = keys.length == 1 && !(keys[0] instanceof ObjectVector);
        DictionaryVector codes = keys.length == 1 && keys[0] instanceof DictionaryVector entries ? entries : null;
        if (givenUp
                || count == 0
                || (codes != null && !isWorthAnArray(codes.dictionary().size()))) {
            return null;
        }
        Contents known = contentsFor(Lists.map(List.of(keys), Memo::encoding), codes == null);
        if (known == null) {
            return null;
        }
        try (EvaluationContext.Temporaries temporaries = context.borrow()) {
            int[] numbers = temporaries.rows(count);
            int[] newRows = temporaries.rows(count);
            int added = codes != null
                    ? known.assignByCode(codes, count, numbers, newRows)
                    : known.index.assign(keys, count, numbers, newRows);
            if (added > 0) {
                Vector fresh = computation.apply(newRows, added);
                boolean asCodes = codesResults && call.type().kind() == TypeKind.VARCHAR;
                known.results.append(asCodes ? context.shared().interned(call, fresh, added) : fresh, added);
            }
            known.rows += count;
            return known.results.build().gather(numbers, count, buffer);
        }
    }

    private boolean isWorthAnArray(int entries) {
        return entries <= ENTRIES_PER_ROW_SEEN * rowsSeen
                && 2L * Integer.BYTES * entries <= context.rememberableBytes();
    }

    /** Starts afresh if the encodings have changed or too much is held; null if that has not been paying. */
    private @Nullable Contents contentsFor(List<Object> encodings, boolean hashed) {
        if (contents != null) {
            int values = contents.results.size();
            boolean full = context.remembered().usedBytes() > context.rememberableBytes()
                    || (hashed && values > MOST_HASHED_VALUES);
            givenUp = (full || (hashed && values > TRIAL_VALUES))
                    && (contents.rows - values) * VALUES_PER_REPEAT < values;
            if (full || givenUp || !contents.encodings.equals(encodings)) {
                contents.memory.close();
                contents = null;
            }
        }
        if (contents == null && !givenUp && context.remembered().usedBytes() < context.rememberableBytes()) {
            contents = new Contents(encodings, context.remembered().part());
        }
        return contents;
    }

    private static Object encoding(Vector key) {
        return key instanceof LongVector longs
                ? longs.codec()
                : key instanceof DictionaryVector entries ? entries.dictionary() : Object.class;
    }
}
