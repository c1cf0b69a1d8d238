package dev.millrace.planner.sqlgen;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Several queries as one, so that a server answers them all from one snapshot: a flat UNION ALL, in which each row has
 * the number of its part, that part's values, and NULL in all other places.
 *
 * @param parameters the values of {@code ?1} and up
 * @param width the number of columns
 */
public record SingleStatement(String sql, List<Literal> parameters, List<Part> parts, int width) {
    /** The position of the part's number. */
    public static final int TAG = 0;

    /** For a plan that reads no table. */
    public static final SingleStatement NONE = new SingleStatement("", List.of(), List.of(), 0);

    /** Even under LAZY_QUERY_EXECUTION, H2 computes such a result within the statement, and so on one snapshot. */
    private static final String NEVER_LAZY = " FETCH FIRST 100 PERCENT ROWS ONLY";

    /**
     * One of the queries.
     *
     * @param positions where each of its columns is in the statement's rows
     */
    public record Part(H2QueryNode query, List<Integer> positions) {
        public List<Symbol> columns() {
            return query.outputs();
        }
    }

    /** Writes a query's SELECT, with its values in the generator's parameters. */
    record Read(H2QueryNode query, Function<SqlGenerator, SelectBlock> writer) {}

    /** Queries with the same text and values share a part. */
    static SingleStatement of(List<Read> reads) {
        List<Read> distinct = new ArrayList<>();
        for (Read read : reads) {
            if (distinct.stream().noneMatch(other -> isSame(other.query(), read.query()))) {
                distinct.add(read);
            }
        }
        List<SqlType> slots = new ArrayList<>();
        List<Part> parts = Lists.map(
                distinct, read -> new Part(read.query(), place(read.query().outputs(), slots)));
        SqlGenerator generator = new SqlGenerator();
        List<String> selects = new ArrayList<>();
        for (int number = 0; number < parts.size(); number++) {
            SelectBlock block = distinct.get(number).writer().apply(generator);
            String select = block.sqlSelecting(items(number, parts.get(number), block, slots.size() + 1));
            selects.add("(" + select + ")");
        }
        if (selects.size() == 1) {
            // On a single SELECT, H2 would take the percentage for the number of rows that need sorting.
            selects.add(
                    "(SELECT " + String.join(", ", Collections.nCopies(slots.size() + 1, "NULL")) + " WHERE FALSE)");
        }
        return selects.isEmpty()
                ? NONE
                : new SingleStatement(
                        String.join(" UNION ALL ", selects) + NEVER_LAZY,
                        generator.parameters(),
                        parts,
                        slots.size() + 1);
    }

    /** The number of the part that has the query's rows. */
    public int partFor(H2QueryNode query) {
        return IntStream.range(0, parts.size())
                .filter(number -> isSame(parts.get(number).query(), query))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isSame(H2QueryNode first, H2QueryNode second) {
        return first.sql().equals(second.sql())
                && first.parameters().equals(second.parameters())
                && Lists.map(first.outputs(), Symbol::type).equals(Lists.map(second.outputs(), Symbol::type));
    }

    /** Finds or adds a slot for each column. Sharing them keeps the rows narrow, as each NULL is sent too. */
    private static List<Integer> place(List<Symbol> columns, List<SqlType> slots) {
        List<Integer> positions = new ArrayList<>();
        for (Symbol column : columns) {
            int slot = 0;
            while (slot < slots.size() && (positions.contains(slot + 1) || !canShare(slots.get(slot), column.type()))) {
                slot++;
            }
            if (slot == slots.size()) {
                slots.add(column.type());
            }
            positions.add(slot + 1);
        }
        return List.copyOf(positions);
    }

    /** A union leaves a value alone if it has the column's kind of type, unless it is such as an ENUM. */
    private static boolean canShare(SqlType first, SqlType second) {
        return first.kind() == second.kind() && SqlGenerator.typeName(first).isPresent();
    }

    private static String items(int number, Part part, SelectBlock block, int width) {
        List<String> items = new ArrayList<>(Collections.nCopies(width, "NULL"));
        // H2 keeps the result of a deterministic SELECT for reuse, which would hold the server's memory.
        items.set(TAG, "NVL2(SESSION_ID(), " + number + ", NULL)");
        for (int column = 0; column < part.columns().size(); column++) {
            Symbol symbol = part.columns().get(column);
            String value = requireNonNull(block.columns.get(symbol));
            // A union takes the spaces off a CHAR.
            items.set(
                    part.positions().get(column),
                    symbol.type().kind() == TypeKind.CHAR ? "CAST(" + value + " AS VARCHAR)" : value);
        }
        return String.join(", ", items);
    }
}
