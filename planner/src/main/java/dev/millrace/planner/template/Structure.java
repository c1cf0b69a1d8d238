package dev.millrace.planner.template;

import java.util.ArrayList;
import java.util.Arrays;
import dev.millrace.planner.catalog.BaseTable;
import java.util.List;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import java.util.Objects;
import java.util.Optional;
import java.lang.reflect.RecordComponent;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.expression.Symbol;

/**
 * Equal for two plans that mean the same but for the values in their slots. Unlike the equality of plans, it holds
 * across queries and schema changes: it compares symbols by number and type, and tables by their whole description.
 *
 * <p>It reads records by reflection, so that a field which is added to an operator cannot be forgotten here.
 */
public final class Structure {
    private static final int PART_BYTES = 16;

    private static final ClassValue<List<Method>> ACCESSORS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
            return Lists.map(Arrays.asList(type.getRecordComponents()), RecordComponent::getAccessor);
        }
    };

    private final List<Object> parts = new ArrayList<>(256);
    private int hash;
    private boolean hasSlots;

    /** @param roots plans, expressions, lists of them, and anything that has an equality of its own */
    Structure(Object... roots) {
        for (Object root : roots) {
            add(root);
        }
    }

    boolean hasSlots() {
        return hasSlots;
    }

    /** An estimate of what it takes on the heap, beside the plan that it was made from. */
    public long bytes() {
        return (long) PART_BYTES * parts.size();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof Structure that) || hash != that.hash || parts.size() != that.parts.size()) {
            return false;
        }
        for (int index = 0; index < parts.size(); index++) {
            if (!same(parts.get(index), that.parts.get(index))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    private void add(@Nullable Object part) {
        if (part instanceof Symbol || part instanceof SqlType || part instanceof Literal || part instanceof BaseTable) {
            addWhole(part);
        } else if (part instanceof Slot slot) {
            hasSlots = true;
            addWhole(Slot.class);
            addWhole(slot.index());
        } else if (part instanceof Record operator) {
            addWhole(operator.getClass());
            for (Method accessor : ACCESSORS.get(operator.getClass())) {
                add(read(operator, accessor));
            }
        } else if (part instanceof List<?> list) {
            addWhole(List.class);
            addWhole(list.size());
            for (Object element : list) {
                add(element);
            }
        } else if (part instanceof Optional<?> optional) {
            add(optional.orElse(null));
        } else {
            addWhole(part == null ? Void.class : part);
        }
    }

    private void addWhole(Object part) {
        parts.add(part);
        hash = 31 * hash + part.hashCode();
    }

    private static @Nullable Object read(Record operator, Method accessor) {
        try {
            return accessor.invoke(operator);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + accessor, e);
        }
    }

    private static boolean same(Object left, Object right) {
        if (left == right) {
            return true;
        }
        if (left instanceof Symbol first && right instanceof Symbol second) {
            return first.id() == second.id() && first.type().equals(second.type());
        }
        if (left instanceof BaseTable first && right instanceof BaseTable second) {
            return ACCESSORS.get(BaseTable.class).stream()
                    .allMatch(accessor -> Objects.equals(read(first, accessor), read(second, accessor)));
        }
        return left.equals(right);
    }
}
