package dev.millrace.driver.command;

import dev.millrace.driver.h2.result.H2Results;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The result of a SHOW statement. */
public final class ShownTable {
    private final Map<String, SqlType> columns = new LinkedHashMap<>();
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    /** Adds columns of one type. */
    public ShownTable with(SqlType type, String... names) {
        Arrays.stream(names).forEach(name -> columns.put(name, type));
        return this;
    }

    /** The values are of the classes that {@link TypeKind} names. */
    public ShownTable add(@Nullable Object... values) {
        rows.add(Arrays.asList(values));
        return this;
    }

    /** Makes it the result of a statement of H2's, within that statement's row limit. */
    public void showOn(Statement statement) throws SQLException {
        long most = statement.getLargeMaxRows();
        H2Results.setTable(statement, columns, most > 0 && most < rows.size() ? rows.subList(0, (int) most) : rows);
    }
}
