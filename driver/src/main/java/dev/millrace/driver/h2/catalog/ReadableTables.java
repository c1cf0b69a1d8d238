package dev.millrace.driver.h2.catalog;

import dev.millrace.driver.h2.storage.StoredTable;
import dev.millrace.planner.expression.Lists;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.h2.engine.Right;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.db.MVTable;
import org.h2.table.Column;
import org.h2.table.Table;

/** The stored tables of a session's own database that its user may read at this moment. */
public final class ReadableTables {
    private final SessionLocal session;

    /** A table's names, and its {@link StoredTable#identity}. */
    public record Entry(String schema, String name, List<String> columns, Object identity) {}

    public ReadableTables(SessionLocal session) {
        this.session = session;
    }

    /** A right on a view gives none on the tables under it. */
    public boolean contains(StoredTable table) {
        return mayRead(table.table());
    }

    /** By schema and name. */
    public List<Entry> list() {
        return Stream.concat(
                        session.getDatabase().getAllSchemasNoMeta().stream()
                                .flatMap(schema -> schema.getAllTablesAndViews(session).stream()),
                        session.getLocalTempTables().stream())
                .filter(table -> table instanceof MVTable && table.isValid() && mayRead(table))
                .map(table -> new Entry(
                        table.getSchema().getName(),
                        table.getName(),
                        Lists.map(Arrays.asList(table.getColumns()), Column::getName),
                        new StoredTable((MVTable) table).identity()))
                .sorted(Comparator.comparing(Entry::schema).thenComparing(Entry::name))
                .toList();
    }

    private boolean mayRead(Table table) {
        return session.getUser().hasTableRight(table, Right.SELECT);
    }
}
