package dev.millrace.planner.bind;

import dev.millrace.planner.expression.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One table of a FROM clause, under the names by which expressions can reach it. */
final class FromTable {
    private final @Nullable String schema;
    private final @Nullable String alias;
    private final List<Field> fields;
    /** This table's USING columns, each with the field that {@code *} shows for it. */
    private final Map<Field, Field> common = new LinkedHashMap<>();

    private final Set<Field> shownByOtherTable = new HashSet<>();

    FromTable(@Nullable String schema, @Nullable String alias, List<Field> fields) {
        this.schema = schema;
        this.alias = alias;
        this.fields = fields;
    }

    Optional<String> alias() {
        return Optional.ofNullable(alias);
    }

    List<Field> fields() {
        return fields;
    }

    /** Whether a reference with these qualifiers, either of which may be absent, can mean this table. */
    boolean answersTo(@Nullable String schemaName, @Nullable String tableName) {
        return (schemaName == null || schemaName.equals(schema)) && (tableName == null || tableName.equals(alias));
    }

    Optional<Field> field(String name) {
        for (Field field : fields) {
            if (name.equals(field.name())) {
                return Optional.of(field);
            }
        }
        return Optional.empty();
    }

    /** Records a USING column, which {@code *} lists once, ahead of this table's other columns. */
    void share(Field own, FromTable other, Field others, boolean showOthers) {
        common.put(own, showOthers ? others : own);
        other.shownByOtherTable.add(others);
    }

    /** This table's part of an unqualified {@code *}. */
    List<Field> wildcard() {
        List<Field> shown = new ArrayList<>(Lists.filter(common.values(), field -> !shownByOtherTable.contains(field)));
        shown.addAll(Lists.filter(fields, field -> !common.containsKey(field) && !shownByOtherTable.contains(field)));
        return shown;
    }
}
