package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can use: its block's tables, then select aliases where those are allowed, then the
 * enclosing blocks.
 */
record Scope(
        List<FromTable> sources,
        Map<String, Supplier<Scalar>> aliases,
        @Nullable Scope outer) {
    /** A column reference, with the qualifiers that it was given. */
    record Name(@Nullable String schema, @Nullable String table, String column) {
        static Name of(Column column, Vocabulary vocabulary) {
            String name = vocabulary.name(column.getColumnName());
            return column.getTable() == null
                    ? new Name(null, null, name)
                    : qualified(column.getTable(), name, vocabulary);
        }

        static Name qualified(Table table, String column, Vocabulary vocabulary) {
            // H2 has already checked a catalog name, if there is one.
            String schema = table.getSchemaName() == null ? null : vocabulary.name(table.getSchemaName());
            return new Name(schema, vocabulary.name(table.getName()), column);
        }
    }

    Scope withAliases(Map<String, Supplier<Scalar>> selectAliases) {
        return new Scope(sources, selectAliases, outer);
    }

    Scalar resolve(Name name) {
        Optional<Field> local = findLocal(name);
        if (local.isPresent()) {
            return QueryUseOptimizerChecker.readable(local.get().symbol());
        }
        Supplier<Scalar> alias = name.table() == null ? aliases.get(name.column()) : null;
        if (alias != null) {
            return alias.get();
        }
        if (outer == null) {
            throw refuse(name.column() + ", which is not a column");
        }
        return outer.resolve(name);
    }

    Optional<Field> findLocal(Name name) {
        List<Field> matches = new ArrayList<>();
        for (FromTable source : sources) {
            if (source.answersTo(name.schema(), name.table())) {
                source.field(name.column()).ifPresent(matches::add);
            }
        }
        if (matches.size() > 1) {
            throw refuse("the ambiguous name " + name.column());
        }
        return matches.stream().findFirst();
    }

    /** Whether the search for the name goes past a table with a column for which H2 makes up a name. */
    boolean passesUnnamedColumn(Name name) {
        return findLocal(name).isEmpty()
                && (sources.stream().flatMap(source -> source.fields().stream()).anyMatch(field -> field.name() == null)
                        || (outer != null && outer.passesUnnamedColumn(name)));
    }

    boolean definesLocally(Symbol symbol) {
        return sources.stream()
                .anyMatch(source -> source.fields().stream()
                        .anyMatch(field -> field.symbol().equals(symbol)));
    }

    boolean defines(Symbol symbol) {
        return definesLocally(symbol) || (outer != null && outer.defines(symbol));
    }
}
