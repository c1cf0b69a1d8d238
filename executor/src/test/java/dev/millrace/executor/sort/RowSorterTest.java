package dev.millrace.executor.sort;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.DictionaryVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.StringDictionary;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The sorter against Java's stable sort, at sizes around its insertion sort and its chunks. */
class RowSorterTest {
    /** Values whose prefixes collide with each other or with NULL's. */
    enum Values {
        LONGS(SqlType.BIGINT, random -> (random.nextBoolean() ? Long.MAX_VALUE : 0) + random.nextLong(-3, 4)),
        DOUBLES(
                SqlType.DOUBLE,
                random -> random.nextInt(9) == 0 ? Double.NaN : random.nextInt(1, 4) / (random.nextInt(-2, 3) * 1.0)),
        DECIMALS(SqlType.numeric(20, 2), random -> BigDecimal.valueOf(random.nextInt(-99, 99), random.nextInt(3))),
        NARROW(SqlType.INTEGER, random -> random.nextLong(-2, 3)),
        SCATTERED(SqlType.BIGINT, random -> random.nextLong() >> random.nextInt(64)),
        UUIDS(SqlType.of(TypeKind.UUID, 16, 0), random -> new UUID(random.nextLong(-2, 2), random.nextLong() >> 58)),
        ZONED(
                SqlType.of(TypeKind.TIMESTAMP_TZ, 35, 9),
                random -> Instant.ofEpochSecond(random.nextInt(-9, 9))
                        .atOffset(ZoneOffset.ofHours(random.nextInt(-18, 19)))),
        PADDED(
                SqlType.of(TypeKind.CHAR, 12, 0),
                random -> "abcdef" + " \t\u0100".charAt(random.nextInt(3)) + " ".repeat(random.nextInt(3))),
        LONG_STRINGS(SqlType.VARCHAR, random -> "x".repeat(random.nextInt(3) * 120) + random.nextInt(40)),
        STRINGS(SqlType.VARCHAR, random -> {
            StringBuilder text = new StringBuilder(random.nextBoolean() ? "" : "prefix");
            random.ints(random.nextInt(4), 0, 6)
                    .forEach(index -> text.append("\0a\u00fe\u00ff\u0100\uffff".charAt(index)));
            return text.toString();
        });

        private final SqlType type;
        private final Function<Random, Object> generator;

        Values(SqlType type, Function<Random, Object> generator) {
            this.type = type;
            this.generator = generator;
        }
    }

    @ParameterizedTest
    @EnumSource
    void sortsStablyOnAnyNumberOfThreads(Values first) {
        Random random = new Random(first.ordinal());
        for (int size : new int[] {0, 1, 12, 24, 25, 100, 100, 100, 100, 100, 8192, 8193, 25_000}) {
            List<Values> columns = List.of(first, Values.values()[random.nextInt(Values.values().length)]);
            Vector[] vectors = new Vector[columns.size()];
            List<SortColumn> keys = new ArrayList<>();
            Comparator<Integer> model = (left, right) -> 0;
            for (Values column : columns) {
                Object[] values = IntStream.range(0, size)
                        .mapToObj(row -> random.nextInt(10) == 0 ? null : column.generator.apply(random))
                        .toArray();
                SortColumn key = new SortColumn(
                        keys.size(),
                        random.nextBoolean(),
                        random.nextBoolean(),
                        ValueOrder.of(column.type.kind()),
                        column.type.kind());
                vectors[keys.size()] = column.type.kind().isString() && random.nextBoolean()
                        ? coded(values)
                        : new VectorBuffer().encode(column.type, values.clone(), size);
                keys.add(key);
                model = model.thenComparing(row -> values[row], order(key));
            }
            int[] expected = IntStream.range(0, size)
                    .boxed()
                    .sorted(model)
                    .mapToInt(row -> row)
                    .toArray();
            for (int threads : new int[] {1, 4}) {
                Reservation memory = new Reservation(new MemoryBudget(1L << 30, () -> 1L << 32));
                assertArrayEquals(
                        expected,
                        new RowSorter(new RowSet(vectors, size), keys)
                                .sort(size, memory, new Workers(threads, new CancelToken())),
                        size + " rows of " + columns);
            }
        }
    }

    @Test
    void lastMergeCanBeCancelled() {
        int size = 300_000;
        AtomicInteger comparisons = new AtomicInteger();
        AtomicInteger mostBetweenChecks = new AtomicInteger();
        CancelToken token =
                new CancelToken(() -> mostBetweenChecks.accumulateAndGet(comparisons.getAndSet(0), Math::max) < 0);
        Comparator<Object> counting = (left, right) -> {
            comparisons.incrementAndGet();
            return ((String) left).compareTo((String) right);
        };
        Object[] values = new Random(1)
                .ints(size)
                .mapToObj(number -> "a long common prefix " + number)
                .toArray();
        new RowSorter(
                        new RowSet(new Vector[] {new ObjectVector(values)}, size),
                        List.of(new SortColumn(0, false, true, counting, TypeKind.OPAQUE)))
                .sort(size, new Reservation(new MemoryBudget(1L << 30, () -> 1L << 32)), new Workers(1, token));
        token.check();
        assertTrue(
                mostBetweenChecks.get() > 0 && mostBetweenChecks.get() < size / 2, mostBetweenChecks + " comparisons");
    }

    private static Vector coded(Object[] values) {
        StringDictionary dictionary = new StringDictionary();
        return new DictionaryVector(
                dictionary,
                Arrays.stream(values)
                        .mapToInt(value -> value == null ? 0 : dictionary.addAll(List.of(value))[0])
                        .toArray());
    }

    private static Comparator<Object> order(SortColumn key) {
        Comparator<Object> ascending = key.order();
        Comparator<Object> order = key.descending() ? ascending.reversed() : ascending;
        return key.nullsFirst() ? Comparator.nullsFirst(order) : Comparator.nullsLast(order);
    }
}
