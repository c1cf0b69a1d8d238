package dev.millrace.executor.evaluate;

import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.VectorBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs a condition on one string column once per dictionary entry, for the entries that occur. */
final class DictionaryCondition implements Condition {
    private static final byte FAILS = 2;
    private static final byte PASSES = 3;

    private final int[] column;
    private final Condition condition;
    private final VectorBuffer newCodes = new VectorBuffer();
    private @Nullable StringDictionary dictionary;
    /** Per code; 0 while unknown. The low bit is the result. */
    private byte[] verdicts = {};

    /** @param condition over batches that have only this column */
    DictionaryCondition(int column, Condition condition) {
        this.column = new int[] {column};
        this.condition = condition;
    }

    @Override
    public int select(Batch batch, int[] rows) {
        if (!(batch.vector(column[0]) instanceof DictionaryVector strings)) {
            return condition.select(batch.project(column), rows);
        }
        if (dictionary != strings.dictionary()
                || verdicts.length < strings.dictionary().size()) {
            dictionary = strings.dictionary();
            verdicts = new byte[dictionary.size()];
        }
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

    private void learn(DictionaryVector strings, int count, int[] scratch) {
        int[] unknown = newCodes.codes(count);
        int found = 0;
        for (int row = 0; row < count; row++) {
            int code = strings.codes()[row];
            if (verdicts[code] == 0) {
                verdicts[code] = FAILS;
                unknown[found++] = code;
            }
        }
        @Nullable Object[] entries = new Object[found];
        Arrays.setAll(entries, index -> strings.dictionary().entries()[unknown[index]]);
        int passed = condition.select(Batch.of(found, new ObjectVector(entries)), scratch);
        for (int index = 0; index < passed; index++) {
            verdicts[unknown[scratch[index]]] = PASSES;
        }
    }
}
