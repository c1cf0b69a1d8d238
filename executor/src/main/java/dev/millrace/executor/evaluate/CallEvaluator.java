package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.Kernel;
import dev.millrace.executor.kernel.Kernels;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A function over whole vectors: by its kernel if that applies, else row by row in H2's evaluator. */
final class CallEvaluator implements Evaluator {
    private static final int REFERENCE_BYTES = 8;

    private final SqlType type;
    private final Evaluator[] arguments;
    /** The positions of the arguments that are not constants. */
    private final int[] varying;

    private final Kernel kernel;
    private final EvaluationContext context;
    /** Whether the results are sure to be encoded, and their objects dropped. */
    private final boolean encodesResults;

    private final Host.RowFunction function;
    private final @Nullable Object[] row;
    private final VectorBuffer buffer;
    private @Nullable StringDictionary remembered;
    private @Nullable Object[] resultsByCode = {};
    private long batchBytes;
    private int calls;

    CallEvaluator(Call call, List<Evaluator> arguments, Kernel kernel, EvaluationContext context) {
        this.context = context;
        this.buffer = context.newBuffer();
        this.type = call.type();
        this.encodesResults = type.kind() != TypeKind.NUMERIC && LongCodec.of(type) != null;
        this.arguments = arguments.toArray(new Evaluator[0]);
        this.varying = IntStream.range(0, arguments.size())
                .filter(index -> call.argument(index) instanceof Call || call.argument(index) instanceof Symbol)
                .toArray();
        this.kernel = kernel;
        this.function = context.compile(call);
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
            Vector result = kernel.apply(vectors, count, buffer);
            if (result != null) {
                return result;
            }
        }
        @Nullable Object[] results = buffer.objects(count);
        batchBytes = 0;
        if (varying.length == 1
                && vectors[varying[0]] instanceof DictionaryVector strings
                && remembers(strings.dictionary())) {
            applyPerEntry(strings, vectors, results);
        } else {
            Arrays.setAll(results, index -> apply(vectors, index));
        }
        return buffer.encode(type, results, count);
    }

    private boolean remembers(StringDictionary dictionary) {
        int size = dictionary.size();
        if (remembered != dictionary || resultsByCode.length < size) {
            if (!context.mayRemember((long) REFERENCE_BYTES * size)) {
                return false;
            }
            remembered = dictionary;
            resultsByCode = new Object[size];
        }
        return true;
    }

    /** Only entries that occur are computed, as another might raise an error that no row of this query would. */
    private void applyPerEntry(DictionaryVector strings, Vector[] vectors, @Nullable Object[] results) {

        for (int index = 0; index < results.length; index++) {
            int code = strings.codes()[index];
            Object result = resultsByCode[code];
            if (result == null) {
                result = apply(vectors, index);
                resultsByCode[code] =
                        result != null && context.mayRemember(ObjectVector.sizeOf(result)) ? result : null;
            }
            results[index] = result;
        }
    }

    private @Nullable Object apply(Vector[] vectors, int index) {
        for (int argument : varying) {
            row[argument] = vectors[argument].get(index);
        }
        context.token().checkBeforeCall(calls++);
        Object result = function.apply(row);
        if (!encodesResults) {
            batchBytes += ObjectVector.sizeOf(result);
            buffer.holdValues(batchBytes);
        }
        return result;
    }
}
