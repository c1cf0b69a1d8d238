package dev.millrace.executor.aggregate;

import dev.millrace.executor.kernel.Comparand;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.kernel.Nulls;
import dev.millrace.executor.kernel.RoughKeys;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.DictionaryRanks;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.type.TypeKind;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** MIN, MAX and ANY_VALUE: keeps one of each group's values, the first of those that are equally good. */
final class ValuePicker implements Accumulator {
    private final AggregateFunction function;
    private final Comparator<Object> order;
    private final TypeKind kind;
    private final Reservation memory;
    private final CancelToken token;
    private final VectorBuffer scratch;
    private final VectorBuffer contenders;
    /** Per group, one more than its best row in the current batch; 0 between batches. */
    private int[] bestRows = {};
    /** While all values have come in one encoding, they are kept as longs or codes; then as objects. */
    private @Nullable LongCodec codec;

    private @Nullable StringDictionary dictionary;
    private int[] codes = {};

    private boolean asObjects;
    private long[] longs = {};
    private boolean[] seen = {};
    private @Nullable Object[] objects = {};
    private int capacity;
    private int settled;
    private long objectBytes;
    private long reservedBytes;

    ValuePicker(
            AggregateFunction function,
            TypeKind kind,
            Comparator<Object> order,
            Reservation memory,
            CancelToken token) {
        this.token = token;
        this.function = function;
        this.kind = kind;
        this.scratch = new VectorBuffer(memory);
        this.contenders = new VectorBuffer(memory);
        this.order = order;
        this.memory = memory;
    }

    @Override
    public void resize(int newCapacity) {
        capacity = newCapacity;
        if (asObjects) {
            objects = memory.resize(objects, capacity);
        } else if (codec != null) {
            longs = memory.resize(longs, capacity);
            seen = memory.resize(seen, capacity);
        } else if (dictionary != null) {
            codes = memory.resize(codes, capacity);
        }
    }

    @Override
    public void add(Vector values, int @Nullable [] groups, int count) {
        if (!asObjects
                && codec == null
                && values instanceof DictionaryVector coded
                && (dictionary == null || dictionary == coded.dictionary())) {
            if (dictionary == null) {
                dictionary = coded.dictionary();
                resize(capacity);
            }
            addCodes(coded, groups, count);
            return;
        }
        if (!asObjects
                && dictionary == null
                && values instanceof LongVector encoded
                && encoded.scales() == null
                && (codec == null || codec == encoded.codec())) {
            if (codec == null) {
                codec = encoded.codec();
                resize(capacity);
            }
            addLongs(encoded, groups, count);
            return;
        }
        switchToObjects();
        if (function != AggregateFunction.ANY_VALUE && Comparand.sparesObjects(values)) {
            addBestRows(values, groups, count);
        } else {
            for (int row = 0; row < count; row++) {
                offer(groups == null ? 0 : groups[row], values, row);
            }
        }
        reserveObjects();
    }

    private void addCodes(DictionaryVector values, int @Nullable [] groups, int count) {
        boolean compares = function != AggregateFunction.ANY_VALUE;
        int[] ranks =
                compares ? DictionaryRanks.ifWorthIt(values.dictionary(), count, order, kind, memory, token) : null;
        @Nullable Object[] entries = values.dictionary().entries();
        for (int row = 0; row < count; row++) {
            int group = groups == null ? 0 : groups[row];
            int code = values.codes()[row];
            int best = codes[group];
            if (best == 0) {
                codes[group] = code;
            } else if (compares && code != 0 && code != best) {
                int sign = ranks != null ? ranks[code] - ranks[best] : order.compare(entries[code], entries[best]);
                codes[group] = isBetter(sign) ? code : best;
            }
        }
    }

    /** Makes an object only of each group's best row in the batch. */
    private void addBestRows(Vector values, int @Nullable [] groups, int count) {
        bestRows = bestRows.length < capacity ? memory.resize(bestRows, capacity) : bestRows;
        int[] met = scratch.codes(count);
        int metCount = 0;
        RoughKeys rough = RoughKeys.of(values, kind, count, scratch);
        Comparand candidate = new Comparand(values, kind, order);
        Comparand best = new Comparand(values, kind, order);
        boolean mayHaveNulls = values.mayHaveNulls();
        int[] rows = contenders.codes(count);
        int listed = rough != null && groups == null
                ? rough.selectNearExtreme(
                        function == AggregateFunction.MAX, rows, Nulls.select(values, count, false, rows))
                : LongLoops.selectAll(count, rows);
        for (int index = 0; index < listed; index++) {
            int row = rows[index];
            int group = groups == null ? 0 : groups[row];
            if (mayHaveNulls && values.isNull(row)) {
                continue;
            }
            if (bestRows[group] == 0) {
                met[metCount++] = group;
                bestRows[group] = row + 1;
                continue;
            }
            int bestRow = bestRows[group] - 1;
            int sign = rough == null ? 0 : rough.compare(rough.keys()[row], rough.keys()[bestRow]);
            if (isBetter(sign != 0 ? sign : candidate.at(row).compare(best.at(bestRow)))) {
                bestRows[group] = row + 1;
            }
        }
        for (int index = 0; index < metCount; index++) {
            offer(met[index], values, bestRows[met[index]] - 1);
            bestRows[met[index]] = 0;
        }
    }

    private void offer(int group, Vector values, int row) {
        Object best = objects[group];
        Object value = best != null && function == AggregateFunction.ANY_VALUE ? null : values.get(row);
        if (value != null && (best == null || (value != best && isBetter(order.compare(value, best))))) {
            objects[group] = value;
            objectBytes += ObjectVector.sizeOf(value) - ObjectVector.sizeOf(best);
        }
    }

    /** Whether it keeps any value, and so many of the first groups have theirs. Their later rows then change nothing. */
    boolean isSettled(int groupCount) {
        while (function == AggregateFunction.ANY_VALUE && settled < groupCount && hasValue(settled)) {
            settled++;
        }
        return function == AggregateFunction.ANY_VALUE && settled >= groupCount;
    }

    private boolean hasValue(int group) {
        if (asObjects) {
            return objects[group] != null;
        }
        return dictionary != null ? codes[group] != 0 : codec != null && seen[group];
    }

    @Override
    public void absorb(Accumulator later, int[] groups, int groupCount) {
        ValuePicker other = (ValuePicker) later;
        if (other.asObjects || other.codec != null || other.dictionary != null) {
            add(other.result(groupCount), groups, groupCount);
        }
    }

    Vector result(int groupCount) {
        if (!asObjects && dictionary != null) {
            return new DictionaryVector(dictionary, codes);
        }
        if (asObjects || codec == null) {
            switchToObjects();
            return new ObjectVector(objects);
        }
        boolean[] nulls = null;
        for (int group = 0; group < groupCount; group++) {
            if (!seen[group]) {
                nulls = nulls == null ? memory.booleans(groupCount) : nulls;
                nulls[group] = true;
            }
        }
        long[] bounds = LongLoops.bounds(longs, nulls, groupCount);
        return new LongVector(codec, longs, nulls, null, bounds[0], bounds[1]);
    }

    private void addLongs(LongVector vector, int @Nullable [] groups, int count) {
        long[] values = vector.values();
        if (groups == null && !vector.mayHaveNulls() && count > 0 && function != AggregateFunction.ANY_VALUE) {
            long[] bounds = LongLoops.bounds(values, null, count);
            long best = bounds[function == AggregateFunction.MIN ? 0 : 1];
            longs[0] = !seen[0] || isBetter(Long.compare(best, longs[0])) ? best : longs[0];
            seen[0] = true;
            return;
        }
        for (int row = 0; row < count; row++) {
            int group = groups == null ? 0 : groups[row];
            if (!vector.isNull(row) && (!seen[group] || isBetter(Long.compare(values[row], longs[group])))) {
                longs[group] = values[row];
                seen[group] = true;
            }
        }
    }

    private boolean isBetter(int sign) {
        return function == AggregateFunction.MIN ? sign < 0 : function == AggregateFunction.MAX && sign > 0;
    }

    private void switchToObjects() {
        if (asObjects) {
            return;
        }
        asObjects = true;
        resize(capacity);
        for (int group = 0; (codec != null || dictionary != null) && group < capacity; group++) {
            if (dictionary != null) {
                objects[group] = dictionary.entries()[codes[group]];
            } else if (codec != null && seen[group]) {
                objects[group] = codec.decode(longs[group]);
            }
            objectBytes += ObjectVector.sizeOf(objects[group]);
        }
    }

    private void reserveObjects() {
        if (objectBytes > reservedBytes) {
            memory.reserve(objectBytes - reservedBytes);
            reservedBytes = objectBytes;
        }
    }
}
