package dev.millrace.executor.evaluate;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.ObjectVector;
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
    private final boolean mayFail;
    private final Condition condition;
    private final EvaluationContext context;
    private @Nullable StringDictionary dictionary;
    /** Per code; 0 while unknown. The low bit is the result. */
    private byte[] verdicts = {};

    private boolean complete;

    /** @param condition over batches that have only this column */
    DictionaryCondition(int column, Condition condition, boolean mayFail, EvaluationContext context) {
        this.context = context;
        this.mayFail = mayFail;
        this.column = new int[] {column};
        this.condition = condition;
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
        learn(strings, batch.size(), rows);
        return select(batch, rows);
    }

    @Override
    public boolean addTo(FusedLoop loop, Batch batch) {
        BoundedValues codes = mayFail ? null : batch.column(column[0]).bounded();
        if (codes == null
                || !(codes.encoding() instanceof StringDictionary strings)
                || strings.size() > SMALL_DICTIONARY) {
            return false;
        }
        adopt(strings);
        if (!complete) {
            int[] all = new int[verdicts.length];
            learn(new DictionaryVector(strings, all), LongLoops.selectAll(all.length, all), new int[all.length]);
            complete = true;
        }
        loop.requireEntry(codes, verdicts, PASSES);
        return true;
    }

    private void adopt(StringDictionary strings) {
        if (dictionary != strings || verdicts.length < strings.size()) {
            verdicts = context.memory().resize(verdicts, strings.size());
            Arrays.fill(verdicts, (byte) 0);
            dictionary = strings;
            complete = false;
        }
    }

    private void learn(DictionaryVector strings, int count, int[] scratch) {
        try (EvaluationContext.Temporaries temporaries = context.borrow()) {
            learn(strings, count, scratch, temporaries.rows(count));
        }
    }

    private void learn(DictionaryVector strings, int count, int[] scratch, int[] unknown) {
        int found = 0;
        for (int row = 0; row < count; row++) {
            int code = strings.codes()[row];
            if (verdicts[code] == 0) {
                verdicts[code] = FAILS;
                unknown[found++] = code;
            }
        }
        if (found == 0) {
            return;
        }
        @Nullable Object[] entries = new Object[found];
        Arrays.setAll(entries, index -> strings.dictionary().entries()[unknown[index]]);
        int passed = condition.select(Batch.of(found, new ObjectVector(entries)), scratch);
        for (int index = 0; index < passed; index++) {
            verdicts[unknown[scratch[index]]] = PASSES;
        }
    }
}
