package dev.millrace.driver.h2;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.catalog.Catalog;
import dev.millrace.planner.catalog.Relation;
import dev.millrace.planner.catalog.TableColumn;
import dev.millrace.planner.catalog.TableIndex;
import dev.millrace.planner.catalog.View;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.h2.engine.Database;
import org.h2.engine.IsolationLevel;
import org.h2.engine.SessionLocal;
import org.h2.index.Index;
import org.h2.mvstore.db.MVDelegateIndex;
import org.h2.mvstore.db.MVTable;
import org.h2.schema.Schema;
import org.h2.table.Column;
import org.h2.table.Table;
import org.h2.table.TableView;
import org.jspecify.annotations.Nullable;

/** The schema as one session sees it, for binding one query. It remembers the tables that it was asked for. */
public final class H2Catalog implements Catalog {
    private final SessionLocal session;
    private final SchemaFacts facts;
    private final Map<Table, Relation> relations = new HashMap<>();
    private final Map<BaseTable, StoredTable> tables = new LinkedHashMap<>();

    H2Catalog(SessionLocal session) {
        this.session = session;
        this.facts = new SchemaFacts(session);
    }

    /** What the answers so far rest on. */
    public SchemaFacts facts() {
        return facts;
    }

    /** All base tables that the query names, directly or through views. */
    public Map<BaseTable, StoredTable> tables() {
        return Collections.unmodifiableMap(tables);
    }

    @Override
    public Optional<Relation> find(@Nullable String schemaName, String name) {
        String owner = schemaName == null ? session.getCurrentSchemaName() : storedName(schemaName);
        facts.record(owner, name);
        Schema schema = session.getDatabase().findSchema(owner);
        Table table = schema == null
                ? null
                : H2FailureException.guard(() -> Optional.ofNullable(schema.resolveTableOrView(session, name, false)))
                        .orElse(null);
        return table == null ? Optional.empty() : Optional.of(relations.computeIfAbsent(table, this::describe));
    }

    @Override
    public Optional<Relation> findOnSearchPath(String name) {
        String[] path = session.getSchemaSearchPath();
        return path == null
                ? Optional.empty()
                : Arrays.stream(path)
                        .flatMap(schema -> find(schema, name).stream())
                        .findFirst();
    }

    /** Even where names ignore case, H2 finds a schema by its exact name, which the binder no longer has. */
    private String storedName(String schemaName) {
        Database database = session.getDatabase();
        List<String> matches = database.getAllSchemasNoMeta().stream()
                .map(Schema::getName)
                .filter(name -> database.equalsIdentifiers(name, schemaName))
                .toList();
        if (matches.size() > 1) {
            throw new UnsupportedQueryException("not supported by the engine: schemas whose names differ only in case");
        }
        return matches.isEmpty() ? schemaName : matches.get(0);
    }

    private Relation describe(Table table) {
        // A transaction's own writes beside an old snapshot, or others' uncommitted ones, can break any constraint.
        boolean constraintsHold = session.getIsolationLevel() == IsolationLevel.READ_COMMITTED;
        List<TableColumn> columns = new ArrayList<>();
        for (Column column : table.getColumns()) {
            columns.add(new TableColumn(
                    column.getName(),
                    H2Types.fromH2(column.getType()),
                    column.isNullable() || !constraintsHold,
                    column.getVisible()));
        }
        if (table.hasSelectTrigger()) {
            throw new UnsupportedQueryException(
                    "not supported by the engine: the table " + table.getName() + ", which has a SELECT trigger");
        }
        if (table instanceof TableView view && !view.isInvalid()) {
            return new View(table.getSchema().getName(), table.getName(), List.copyOf(columns), view.getQuerySQL());
        }
        if (!(table instanceof MVTable stored)) {
            throw new UnsupportedQueryException(
                    "not supported by the engine: the table " + table.getName() + ", which H2 does not store itself");
        }
        BaseTable described = new BaseTable(
                table.getSchema().getName(), table.getName(), List.copyOf(columns), indexes(stored), constraintsHold);
        tables.put(described, new StoredTable(stored));
        return described;
    }

    private static List<TableIndex> indexes(MVTable table) {
        List<TableIndex> indexes = new ArrayList<>();
        for (Index index : H2Internals.indexes(table)) {
            if (!index.getIndexType().isScan() && !index.getIndexType().isSpatial()) {
                List<Integer> columns = Arrays.stream(index.getColumns())
                        .map(Column::getColumnId)
                        .toList();
                indexes.add(new TableIndex(
                        index.getName(), columns, index.getUniqueColumnCount() > 0, index instanceof MVDelegateIndex));
            }
        }
        return List.copyOf(indexes);
    }
}
