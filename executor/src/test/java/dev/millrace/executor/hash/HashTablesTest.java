package dev.millrace.executor.hash;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.Chunks;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The group table, the join table and the key filter against Java's maps and sets. */
class HashTablesTest {
    private static final int ROWS = 5000;

    private final Reservation memory = new Reservation(new MemoryBudget(1L << 30, () -> 1L << 32));
    private final Random random = new Random(11);

    /** Keys that lead to each representation, and from one to another in mid-stream. */
    enum Keys {
        FEW(SqlType.BIGINT, (random, row) -> random.nextInt(20) == 0 ? null : random.nextLong(-3, 9)),
        ASCENDING(SqlType.BIGINT, (random, row) -> row / 3 * 1000L),
        ASCENDING_AT_FIRST(
                SqlType.BIGINT, (random, row) -> row < 3000 ? row * 70_000L : random.nextLong(4000) * 70_000),
        WIDENING(SqlType.BIGINT, (random, row) -> random.nextLong(-row - 1, (long) row * row + 1) / 50),
        SPARSE(SqlType.BIGINT, (random, row) -> random.nextInt(20) == 0 ? null : random.nextLong(3000) << 40),
        // The encoder's own codes, for NULL among others, lie at the bottom of the range.
        EXTREME(SqlType.BIGINT, (random, row) -> row % 9 == 0 ? null : Long.MAX_VALUE + random.nextLong(-4, 6)),
        STRINGS(SqlType.VARCHAR, (random, row) -> row % 9 == 0 ? null : "k" + random.nextInt(row + 1)),
        // "Aa" and "BB" have the same hash, and so have all strings of as many of them.
        COLLIDING(
                SqlType.VARCHAR,
                (random, row) -> Integer.toBinaryString(random.nextInt(300))
                        .replace("0", "Aa")
                        .replace("1", "BB")),
        MIXED_SCALES(
                SqlType.numeric(30, 2),
                (random, row) -> BigDecimal.valueOf(random.nextInt(200), random.nextInt(row < 2500 ? 3 : 5)));

        private final SqlType type;
        private final BiFunction<Random, Integer, Object> generator;

        Keys(SqlType type, BiFunction<Random, Integer, Object> generator) {
            this.type = type;
            this.generator = generator;
        }
    }

    static List<Arguments> keyColumns() {
        List<Arguments> columns = new ArrayList<>();
        for (Keys keys : Keys.values()) {
            columns.add(Arguments.of(List.of(keys)));
            columns.add(Arguments.of(List.of(Keys.FEW, keys)));
        }
        return columns;
    }

    @ParameterizedTest
    @MethodSource("keyColumns")
    void groupsAreNumberedInOrderOfFirstAppearance(List<Keys> columns) {
        GroupTable table = new GroupTable(
                columns.stream().map(keys -> keys.type).toList(), null, memory, LoopCache.NONE, new CancelToken());
        List<List<Object>> rows = rows(columns);
        Map<List<Object>, Integer> numbers = new HashMap<>();
        List<List<Object>> firstMet = new ArrayList<>();
        int from = 0;
        while (from < ROWS) {
            List<List<Object>> batch = rows.subList(from, Math.min(ROWS, from + 1 + random.nextInt(300)));
            int[] groups = new int[batch.size()];
            table.assign(Batch.of(batch.size(), vectors(columns, batch)), groups);
            for (int row = 0; row < batch.size(); row++) {
                if (numbers.putIfAbsent(canonical(batch.get(row)), numbers.size()) == null) {
                    firstMet.add(batch.get(row));
                }
                assertEquals(numbers.get(canonical(batch.get(row))), groups[row]);
            }
            from += batch.size();
        }
        RowSet keys = table.keys();
        assertEquals(
                firstMet,
                IntStream.range(0, keys.size())
                        .mapToObj(group -> IntStream.range(0, keys.width())
                                .mapToObj(column -> keys.column(column).get(group))
                                .toList())
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("keyColumns")
    void joinTableListsTheRowsOfEachKeyInOrder(List<Keys> columns) {
        for (boolean nullSafe : new boolean[] {false, true}) {
            for (int size : new int[] {0, 1, 40, ROWS}) {
                List<List<Object>> build = rows(columns).subList(0, size);
                Map<List<Object>, List<Integer>> model = new HashMap<>();
                for (int row = 0; row < size; row++) {
                    if (nullSafe || !build.get(row).contains(null)) {
                        model.computeIfAbsent(canonical(build.get(row)), key -> new ArrayList<>())
                                .add(row);
                    }
                }
                JoinTable table = new JoinTable(
                        new RowSet(vectors(columns, build), size),
                        columns.stream()
                                .map(keys -> new KeyEncoder(keys.type, null, memory))
                                .toList(),
                        Collections.nCopies(columns.size(), nullSafe),
                        null,
                        memory,
                        new Chunks(new Workers(1 + size % 7, new CancelToken()), 16));
                List<List<Object>> probe = rows(columns);
                Map<Integer, List<Integer>> matches = matches(table, vectors(columns, probe));
                for (int row = 0; row < ROWS; row++) {
                    assertEquals(model.get(canonical(probe.get(row))), matches.get(row), "" + probe.get(row));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FEW", "ASCENDING", "WIDENING", "SPARSE", "EXTREME"})
    void keyFilterPassesEveryKeyAndFewOthers(Keys keys) {
        List<Keys> columns = List.of(keys);
        List<List<Object>> build = rows(columns).subList(0, keys == Keys.FEW || keys == Keys.EXTREME ? 4 : 500);
        KeyFilter filter =
                KeyFilter.of(vectors(columns, build)[0], build.size(), memory).orElseThrow();
        Set<List<Object>> present = new HashSet<>(build);
        present.removeIf(key -> key.contains(null));
        List<List<Object>> probe = rows(columns);
        int[] selected = new int[ROWS + 1];
        int count = filter.select(vectors(columns, probe)[0], ROWS, selected, new VectorBuffer());
        long passedKeys = Arrays.stream(selected, 0, count)
                .filter(row -> present.contains(probe.get(row)))
                .count();
        assertEquals(probe.stream().filter(present::contains).count(), passedKeys);
        assertTrue(count - passedKeys < ROWS / 20, count - passedKeys + " false positives");
    }

    private Map<Integer, List<Integer>> matches(JoinTable table, Vector[] probe) {
        int[] rows = new int[ROWS + 1];
        int[] ids = new int[ROWS + 1];
        int found = table.newProber(memory).find(probe, ROWS, rows, ids);
        Map<Integer, List<Integer>> matches = new LinkedHashMap<>();
        for (int index = 0; index < found; index++) {
            matches.put(
                    rows[index],
                    IntStream.range(table.start(ids[index]), table.start(ids[index] + 1))
                            .mapToObj(table::row)
                            .toList());
        }
        return matches;
    }

    private List<List<Object>> rows(List<Keys> columns) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> columns.stream()
                        .map(keys -> keys.generator.apply(random, row))
                        .toList())
                .toList();
    }

    private static Vector[] vectors(List<Keys> columns, List<List<Object>> rows) {
        Vector[] vectors = new Vector[columns.size()];
        Arrays.setAll(
                vectors,
                column -> new VectorBuffer()
                        .encode(
                                columns.get(column).type,
                                rows.stream().map(row -> row.get(column)).toArray(),
                                rows.size()));
        return vectors;
    }

    private static List<Object> canonical(List<Object> key) {
        return key.stream()
                .map(value -> value instanceof BigDecimal decimal ? decimal.stripTrailingZeros() : value)
                .toList();
    }
}
