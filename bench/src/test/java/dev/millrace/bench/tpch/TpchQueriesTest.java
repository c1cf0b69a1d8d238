package dev.millrace.bench.tpch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TpchQueriesTest {
    @Test
    void sortColumnsComeFromTheOrderBy() {
        assertEquals(List.of("revenue", "o_orderdate"), TpchQueries.query(3).sortColumns());
        assertEquals(List.of("VALUE"), TpchQueries.query(11).sortColumns());
    }

    /** A missed ORDER BY would silently let a wrong order pass. */
    @Test
    void onlySingleRowQueriesAreUnordered() {
        assertEquals(
                List.of(6, 14, 17, 19),
                IntStream.rangeClosed(1, TpchQueries.COUNT)
                        .filter(number ->
                                TpchQueries.query(number).sortColumns().isEmpty())
                        .boxed()
                        .toList());
    }
}
