package dev.millrace.driver.query;

import dev.millrace.driver.cache.PlanCache;
import dev.millrace.driver.cache.PlannedQuery;
import dev.millrace.driver.engine.Engine;
import dev.millrace.driver.h2.embedded.StatementScope;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.ResultRows;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.property.AnswerGuarantees;
import dev.millrace.planner.property.DecimalScales;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.List;
import java.util.stream.IntStream;

/** Mode {@code verify}: runs the original text on the snapshot that a plan has just read, and compares the answers. */
final class Verifier {
    private final Engine engine;
    private final String sql;
    private final PlanCache.Key key;

    Verifier(Engine engine, String sql, PlanCache.Key key) {
        this.engine = engine;
        this.sql = sql;
        this.key = key;
    }

    /**
     * H2's rows.
     *
     * @throws UnsupportedQueryException if the answers differ
     */
    RowSet verify(PlannedQuery query, ResultRows ours, StatementScope scope, Workers workers) {
        List<Symbol> columns = query.decision().plan().columns();
        List<SortColumn> orders = IntStream.range(0, columns.size())
                .mapToObj(index -> {
                    SqlType type = columns.get(index).type();
                    return new SortColumn(
                            index, false, true, query.prepared().host().order(type), type.kind());
                })
                .toList();
        try (Reservation memory = new Reservation(engine.budget())) {
            RowSet theirs = scope.original(sql, key.parameters(), key.maxRows(), columns, memory);
            new RowSetComparison(
                            AnswerGuarantees.of(query.bound()),
                            DecimalScales.areFixed(query.bound().root()),
                            orders,
                            memory,
                            workers)
                    .difference(ours.onHeap(memory), theirs)
                    .ifPresent(difference -> {
                        throw new UnsupportedQueryException(engine.differences().record(key.text(), difference));
                    });
            return theirs;
        } finally {
            ours.release();
        }
    }
}
