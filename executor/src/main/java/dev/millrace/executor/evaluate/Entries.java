package dev.millrace.executor.evaluate;

import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Text;
import dev.millrace.executor.vector.TextVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import org.jspecify.annotations.Nullable;

/** Reads scattered entries of a dictionary: as bytes those that it has in that form, and the others as objects. */
final class Entries {
    private final EvaluationContext context;

    /** Keeps the compiler from dropping the loops that fetch the entries ahead, many at once. */
    @SuppressWarnings("UnusedVariable")
    private int touched;

    /** Takes a batch whose one column has some of the entries. */
    interface Reader {
        /** The places give, for each row of the batch, its position among the codes. */
        void read(Batch entries, int[] places);
    }

    Entries(EvaluationContext context) {
        this.context = context;
    }

    /** The codes must be distinct. */
    void read(StringDictionary dictionary, int[] codes, int count, Reader reader) {
        Text text = dictionary.textAfterReading(count);
        ObjectVector all = new ObjectVector(dictionary.entries(), true);
        try (EvaluationContext.Temporaries temporaries = context.borrow()) {
            int[] places = temporaries.rows(count);
            int[] some = temporaries.rows(count);
            VectorBuffer buffer = temporaries.buffer();
            int inText = text == null ? 0 : select(text, true, codes, count, places, some);
            if (text != null && inText > 0) {
                touch(text, some, inText);
                reader.read(Batch.of(inText, new TextVector(text, all, buffer).gather(some, inText, buffer)), places);
            }
            if (inText < count) {
                int others = select(text, false, codes, count, places, some);
                Vector objects = all.gather(some, others, buffer);
                touch(objects, others);
                reader.read(Batch.of(others, objects), places);
            }
        }
    }

    private static int select(@Nullable Text text, boolean inText, int[] codes, int count, int[] places, int[] some) {
        int found = 0;
        for (int index = 0; index < count; index++) {
            int code = codes[index];
            places[found] = index;
            some[found] = code;
            found += (text != null && code < text.size() && !text.isNull(code)) == inText ? 1 : 0;
        }
        return found;
    }

    private void touch(Text text, int[] codes, int count) {
        byte[] bytes = text.bytes();
        int sum = 0;
        for (int index = 0; index < count; index++) {
            sum += bytes[text.start(codes[index])] + bytes[text.start(codes[index] + 1)];
        }
        touched = sum;
    }

    private void touch(Vector objects, int count) {
        int sum = 0;
        for (int row = 0; row < count; row++) {
            sum += objects.get(row) instanceof String string ? string.length() : 0;
        }
        touched = sum;
    }
}
