package dev.millrace.tests.fuzz;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a FROM clause can name: a table, view, CTE or derived table.
 *
 * @param families of the columns, which are named c0, c1 and so on
 * @param keyed whether c0 tells the rows apart
 * @param cost roughly the rows that H2 visits to read it once
 */
record TableRef(Fragment sql, List<Family> families, boolean keyed, double cost) {
    static String columnList(int count) {
        return IntStream.range(0, count).mapToObj(index -> "c" + index).collect(Collectors.joining(", "));
    }

    Namespace read(String alias) {
        List<Namespace.Value> columns = IntStream.range(0, families.size())
                .mapToObj(index -> Namespace.Value.of(Fragment.of("#.c#", alias, index), families.get(index)))
                .toList();
        return new Namespace(columns, columns, List.of(), keyed ? columns.subList(0, 1) : columns, cost);
    }
}
