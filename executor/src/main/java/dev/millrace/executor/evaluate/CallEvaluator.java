package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.Kernel;
import dev.millrace.executor.kernel.Kernels;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A function over whole vectors: by its kernel if that applies, else row by row in H2's evaluator. */
final class CallEvaluator implements Evaluator {
    /** The results of one batch are reserved only beyond this size, which ordinary values do not reach. */
    private static final long UNRESERVED_BATCH_BYTES = 256 << 10;

    /** Remembered results are held for the whole query without a reservation, so they must stay small. */
    private static final long MAX_REMEMBERED_BYTES = 1 << 20;

    private final SqlType type;
    private final Evaluator[] arguments;
    /** The positions of the arguments that are not constants. */
    private final int[] varying;

    private final Kernel kernel;
    private final Reservation memory;
    private final Host.RowFunction function;
    private final @Nullable Object[] row;
    private final VectorBuffer buffer = new VectorBuffer();
    private @Nullable StringDictionary remembered;
    private @Nullable Object[] resultsByCode = {};
    private long rememberedBytes;
    private long batchBytes;
    private long allowedBatchBytes = UNRESERVED_BATCH_BYTES;

    CallEvaluator(Call call, List<Evaluator> arguments, Kernel kernel, Host.RowFunction function, Reservation memory) {
        this.memory = memory;
        this.type = call.type();
        this.arguments = arguments.toArray(new Evaluator[0]);
        this.varying = IntStream.range(0, arguments.size())
                .filter(index -> call.argument(index) instanceof Call || call.argument(index) instanceof Symbol)
                .toArray();
        this.kernel = kernel;
        this.function = function;
        this.row = new Object[arguments.size()];
    }

    @Override
    public Vector evaluate(Batch batch) {
        int count = batch.size();
        Vector[] vectors = new Vector[arguments.length];
        if (kernel == Kernels.NONE) {
            // An IN list can have thousands of constants, which H2's evaluator has already.
            for (int index : varying) {
                vectors[index] = arguments[index].evaluate(batch);
            }
        } else {
            Arrays.setAll(vectors, index -> arguments[index].evaluate(batch));
            Vector result = kernel.apply(vectors, count);
            if (result != null) {
                return result;
            }
        }
        @Nullable Object[] results = buffer.objects(count);
        batchBytes = 0;
        if (varying.length == 1 && vectors[varying[0]] instanceof DictionaryVector strings) {
            applyPerEntry(strings, vectors, results);
        } else {
            Arrays.setAll(results, index -> apply(vectors, index));
        }
        return buffer.encode(type, results, count);
    }

    /** Only entries that occur are computed, as another might raise an error that no row of this query would. */
    private void applyPerEntry(DictionaryVector strings, Vector[] vectors, @Nullable Object[] results) {
        if (remembered != strings.dictionary()
                || resultsByCode.length < strings.dictionary().size()) {
            remembered = strings.dictionary();
            resultsByCode = new Object[strings.dictionary().size()];
            rememberedBytes = 0;
        }
        for (int index = 0; index < results.length; index++) {
            int code = strings.codes()[index];
            Object result = resultsByCode[code];
            if (result == null) {
                result = apply(vectors, index);
                rememberedBytes += ObjectVector.sizeOf(result);
                resultsByCode[code] = rememberedBytes < MAX_REMEMBERED_BYTES ? result : null;
            }
            results[index] = result;
        }
    }

    private @Nullable Object apply(Vector[] vectors, int index) {
        for (int argument : varying) {
            row[argument] = vectors[argument].get(index);
        }
        Object result = function.apply(row);
        batchBytes += ObjectVector.sizeOf(result);
        if (batchBytes > allowedBatchBytes) {

            memory.reserve(2 * batchBytes - allowedBatchBytes);
            allowedBatchBytes = 2 * batchBytes;
        }
        return result;
    }
}
