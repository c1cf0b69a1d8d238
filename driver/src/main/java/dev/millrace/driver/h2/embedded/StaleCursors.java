package dev.millrace.driver.h2.embedded;

import dev.millrace.driver.h2.H2Internals;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.h2.command.query.Query;
import org.h2.command.query.QueryOrderBy;
import org.h2.expression.Expression;
import org.h2.index.IndexCondition;
import org.h2.index.IndexCursor;
import org.h2.index.QueryExpressionIndex;
import org.h2.table.TableFilter;
import org.jspecify.annotations.Nullable;

/**
 * A search of an index for the values of an IN keeps its cursor when H2 is stopped, and the query's next run would begin with
 * the rows that are left in it. H2 has no way to list all searches of a query, so they are found through its objects' fields.
 */
final class StaleCursors {
    private static final String EXPRESSIONS = Expression.class.getPackageName();

    private static final ClassValue<List<Field>> REFERENCES = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                for (Field field : owner.getDeclaredFields()) {
                    if (!Modifier.isStatic(field.getModifiers())
                            && !field.getType().isPrimitive()
                            && field.trySetAccessible()) {
                        fields.add(field);
                    }
                }
            }
            return fields;
        }
    };

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Object> pending = new ArrayDeque<>();

    private StaleCursors() {}

    /** Those of the query, its subqueries, its derived tables and its views. */
    static void dropAll(Query query) {
        StaleCursors search = new StaleCursors();
        search.add(query);
        while (!search.pending.isEmpty()) {
            Object part = search.pending.pop();
            for (Field field : REFERENCES.get(part.getClass())) {
                search.add(H2Internals.call(() -> field.get(part)));
            }
        }
    }

    private void add(@Nullable Object value) {
        if (value instanceof IndexCursor search) {
            H2Internals.dropCursor(search);
        } else if (value instanceof Object[] array) {
            add(Arrays.asList(array));
        } else if (value instanceof List<?> list) {
            list.forEach(this::add);
        } else if (value != null && isPartOfAQuery(value) && seen.add(value)) {
            pending.push(value);
        }
    }

    /** Tables and sessions are not, so the search never leaves what this connection has prepared. */
    private static boolean isPartOfAQuery(Object value) {
        return value instanceof Query
                || value instanceof Expression
                || value instanceof TableFilter
                || value instanceof IndexCondition
                || value instanceof QueryExpressionIndex
                || value instanceof QueryOrderBy
                || (value.getClass().getName().startsWith(EXPRESSIONS) && !(value instanceof Enum));
    }
}
