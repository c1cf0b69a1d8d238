package dev.millrace.executor.evaluate;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.StringDictionary;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs a condition on one string column once per dictionary entry, for the entries that occur. */
final class DictionaryCondition implements FusableCondition {
    private static final byte FAILS = 2;
    private static final byte PASSES = 3;

    /** Up to this size, all entries are tested at once, which a generated loop needs. */
    private static final int SMALL_DICTIONARY = 4096;

    private final int[] column;
    /** Equal for the other threads' copies of the condition. */
    private final Object meaning;

    private final boolean mayFail;
    private final Condition condition;
    private final EvaluationContext context;
    private final Entries entries;
    private @Nullable StringDictionary dictionary;
    /** Per code; 0 while unknown. The low bit is the result. Other threads may be filling in the same array. */
    private byte[] verdicts = {};
    /** A bit for each code that this thread has taken on. */
    private long[] taken = {};
    /** Below this code all verdicts are known. */
    private int complete;

    private long ownBytes;

    /** @param condition over batches that have only this column */
    DictionaryCondition(int column, Object meaning, Condition condition, boolean mayFail, EvaluationContext context) {
        this.context = context;
        this.meaning = meaning;
        this.mayFail = mayFail;
        this.column = new int[] {column};
        this.condition = condition;
        this.entries = new Entries(context);
    }

    @Override
    public int select(Batch batch, int[] rows) {
        if (!(batch.vector(column[0]) instanceof DictionaryVector strings)) {
            return condition.select(batch.project(column), rows);
        }
        adopt(strings.dictionary());
        int[] codes = strings.codes();
        byte[] known = verdicts;
        int kept = 0;
        int allKnown = FAILS;
        for (int row = 0; row < batch.size(); row++) {
            int verdict = known[codes[row]];
            allKnown &= verdict;
            rows[kept] = row;
            kept += verdict & 1;
        }
        if (allKnown != 0) {
            return kept;
        }
        learn(strings.dictionary(), codes, batch.size());
        return select(batch, rows);
    }

    @Override
    public boolean addTo(FusedLoop loop, Batch batch) {
        BoundedValues codes = mayFail ? null : batch.column(column[0]).bounded();
        if (codes == null || !(codes.encoding() instanceof StringDictionary strings)) {
            return false;
        }
        int size = strings.size();
        adopt(strings);
        if (complete < size) {
            if (size > SMALL_DICTIONARY) {
                return false;
            }
            int[] all = new int[size];
            learn(strings, all, LongLoops.selectAll(size, all));
            complete = size;
        }
        loop.requireEntry(codes, verdicts, PASSES);
        return true;
    }

    private void adopt(StringDictionary strings) {
        if (dictionary == strings && verdicts.length >= strings.size()) {
            return;
        }
        // A dictionary that grows is probably being made by this query, and goes on growing.
        int size = strings.size();
        int length = dictionary == strings ? 2 * size : size;
        dictionary = strings;
        DomainCondition.Points points = condition instanceof DomainCondition domain ? domain.textPoints() : null;
        byte[] shared = points == null ? context.shared().verdicts(meaning, strings) : null;
        length = shared == null ? length : shared.length;
        context.memory().release(ownBytes);
        ownBytes = 0;
        long bytes = (shared == null ? length : 0L) + length / Byte.SIZE;
        context.memory().reserve(bytes);
        ownBytes = bytes;
        verdicts = shared == null ? new byte[length] : shared;
        taken = new long[length / Long.SIZE + 1];
        complete = 0;
        if (points != null) {
            fill(points, strings, size);
        }
    }

    /** Looks the constants up, and reads no entry. */
    private void fill(DomainCondition.Points points, StringDictionary strings, int size) {
        Arrays.fill(verdicts, 0, size, points.allowed() ? FAILS : PASSES);
        for (Object value : points.values()) {
            verdicts[strings.codeOf(value, size)] = points.allowed() ? PASSES : FAILS;
        }
        verdicts[0] = points.nullAllowed() ? PASSES : FAILS;
        complete = size;
    }

    private void learn(StringDictionary strings, int[] codes, int count) {
        try (EvaluationContext.Temporaries temporaries = context.borrow()) {
            int[] unknown = temporaries.rows(count);
            int[] passing = temporaries.rows(count);
            entries.read(strings, unknown, takeUnknown(codes, count, unknown), (batch, places) -> {
                int passed = condition.select(batch, passing);
                for (int row = 0, next = 0; row < batch.size(); row++) {
                    boolean passes = next < passed && passing[next] == row;
                    verdicts[unknown[places[row]]] = passes ? PASSES : FAILS;
                    next += passes ? 1 : 0;
                }
            });
        }
    }

    /** Lists each code without a verdict once. */
    private int takeUnknown(int[] codes, int count, int[] unknown) {
        byte[] known = verdicts;
        int candidates = 0;
        for (int row = 0; row < count; row++) {
            unknown[candidates] = codes[row];
            candidates += (known[codes[row]] - 1) >>> (Integer.SIZE - 1);
        }
        int found = 0;
        for (int index = 0; index < candidates; index++) {
            int code = unknown[index];
            unknown[found] = code;
            found += (int) (~taken[code / Long.SIZE] >>> code) & 1;
            taken[code / Long.SIZE] |= 1L << code;
        }
        return found;
    }
}
