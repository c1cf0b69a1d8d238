package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.catalog.Relation;
import dev.millrace.planner.catalog.TableColumn;
import dev.millrace.planner.catalog.View;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.RangeNode;
import dev.millrace.planner.plan.ScanHint;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.TableFunction;
import org.jspecify.annotations.Nullable;

/** Binds one table of a FROM clause: a base table, a view, a CTE or a derived table. */
final class TableBinder {
    private final BlockContext context;

    record Result(Plan plan, FromTable source) {}

    TableBinder(BlockContext context) {
        this.context = context;
    }

    Result bind(FromItem item) {
        String alias =
                item.getAlias() == null ? null : context.name(item.getAlias().getName());
        if (alias == null && !(item instanceof Table)) {
            context.binder().defects().noteUnnamedTable();
        }
        if (item instanceof ParenthesedSelect derived) {
            return result(new QueryBinder(context.forDerivedTable()).bind(derived), null, alias, item);
        }
        if (item instanceof TableFunction function) {
            // Only as a query of its own may VALUES name an enclosing query's columns; H2 has checked that.
            BoundQuery rows = new TableFunctionBinder(context).bind(function.getFunction());
            return result(rows, null, alias == null ? ownName(function, rows) : alias, item);
        }
        if (!(item instanceof Table table)) {
            throw refuse("this kind of table in FROM");
        }
        return named(table, alias);
    }

    /** The name that H2 gives a table function without an alias; none that a query can know for VALUES. */
    private @Nullable String ownName(TableFunction table, BoundQuery rows) {
        if (context.vocabulary().isMarked(table.getFunction(), Vocabulary.Marker.VALUES)) {
            return null;
        }
        if (context.vocabulary().isMarked(table.getFunction(), Vocabulary.Marker.TABLE)) {
            return "TABLE";
        }
        return rows.plan() instanceof RangeNode ? "SYSTEM_RANGE" : "UNNEST";
    }

    private Result named(Table table, @Nullable String alias) {
        String schema = table.getSchemaName() == null ? null : context.name(table.getSchemaName());
        String name = context.name(table.getName());
        String exposed = alias == null ? name : alias;
        // In H2 a table hides a CTE of the same name.
        Optional<Relation> found = context.binder().catalog().find(schema, name);
        Binder.Definition cte = context.ctes().get(name);
        if (found.isPresent() && schema == null && cte != null && context.reparsedByH2()) {
            throw refuse("the name " + name + " of both a table and a CTE, where H2 may have bound it earlier");
        }
        if (found.isEmpty() && schema == null && cte != null) {
            return result(read(cte, exposed), null, exposed, table);
        }
        Optional<Relation> stored = found.or(() -> context.binder().catalog().findOnSearchPath(name));
        if (stored.isEmpty() && schema == null && name.equalsIgnoreCase("DUAL")) {
            return result(new BoundQuery(ValuesNode.SINGLE_ROW, List.of()), null, exposed, table);
        }
        Relation relation = stored.orElseThrow(() -> refuse("the table " + name));
        BoundQuery query = relation instanceof View view
                ? read(context.binder().view(view), exposed)
                : scan((BaseTable) relation, exposed);
        return result(query, alias == null ? context.dialect().comparable(relation.schema()) : null, exposed, table);
    }

    private Result result(BoundQuery query, @Nullable String schema, @Nullable String exposed, FromItem item) {
        BoundQuery named = query;
        if (item.getAlias() != null && item.getAlias().getAliasColumns() != null) {
            named = query.renamed(Lists.map(item.getAlias().getAliasColumns(), column -> context.name(column.name)));
        }
        return new Result(named.plan(), new FromTable(schema, exposed, named.fields()));
    }

    private BoundQuery scan(BaseTable table, String alias) {
        List<Field> fields = new ArrayList<>();
        List<Symbol> outputs = new ArrayList<>();
        List<Integer> positions = new ArrayList<>();
        for (int position = 0; position < table.columns().size(); position++) {
            TableColumn column = table.columns().get(position);
            Symbol symbol = context.symbols().create(column.name(), column.type());
            fields.add(new Field(context.dialect().comparable(column.name()), symbol, column.visible()));
            if (column.type().kind() != TypeKind.UNSUPPORTED) {
                outputs.add(symbol);
                positions.add(position);
            }
        }
        ScanNode scan =
                new ScanNode(table, alias, List.copyOf(outputs), List.copyOf(positions), List.of(), ScanHint.NONE);
        context.binder().defects().noteScan(scan);
        return new BoundQuery(scan, fields);
    }

    private BoundQuery read(Binder.Definition definition, String alias) {
        List<Field> fields = new ArrayList<>();
        for (Field field : definition.query().fields()) {
            Symbol source = field.symbol();
            Symbol own = context.symbols().create(field.name() == null ? source.name() : field.name(), source.type());
            own.qualifyBy(alias);
            fields.add(new Field(field.name(), own, true));
        }
        return new BoundQuery(
                new CteScanNode(
                        definition.cte(),
                        Lists.map(fields, Field::symbol),
                        definition.query().symbols()),
                fields);
    }
}
