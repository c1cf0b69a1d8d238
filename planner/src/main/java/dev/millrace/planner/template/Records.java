package dev.millrace.planner.template;

import dev.millrace.planner.expression.Lists;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and rebuilds records of any class, so that a field which is added to a node cannot be forgotten here. */
final class Records {
    private static final ClassValue<List<Method>> ACCESSORS = new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> type) {
            return Lists.map(Arrays.asList(type.getRecordComponents()), RecordComponent::getAccessor);
        }
    };

    private static final ClassValue<Constructor<?>> CONSTRUCTORS = new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
            try {
                return type.getConstructor(
                        ACCESSORS.get(type).stream().map(Method::getReturnType).toArray(Class<?>[]::new));
            } catch (NoSuchMethodException e) {
                throw new LinkageError(type + " is not public", e);
            }
        }
    };

    private Records() {}

    static @Nullable Object[] fields(Record node) {
        List<Method> accessors = ACCESSORS.get(node.getClass());
        @Nullable Object[] fields = new Object[accessors.size()];
        try {
            for (int index = 0; index < fields.length; index++) {
                fields[index] = accessors.get(index).invoke(node);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot read " + node.getClass(), e);
        }
        return fields;
    }

    /** A tree of records and lists with some parts replaced. The others keep their identity. */
    static Object replace(Object tree, IdentityHashMap<Object, Object> replacements) {
        Object replacement = replacements.get(tree);
        if (replacement != null) {
            return replacement;
        }
        if (tree instanceof List<?> list) {
            List<Object> elements = Lists.map(list, element -> replace(element, replacements));
            return Lists.sameElements(elements, list) ? list : elements;
        }
        if (!(tree instanceof Record node)) {
            return tree;
        }
        @Nullable Object[] fields = fields(node);
        boolean changed = false;
        for (int index = 0; index < fields.length; index++) {
            Object field = fields[index];
            fields[index] = field == null ? null : replace(field, replacements);
            changed |= fields[index] != field;
        }
        return changed ? create(node.getClass(), fields) : node;
    }

    private static Object create(Class<?> type, @Nullable Object[] fields) {
        try {
            return CONSTRUCTORS.get(type).newInstance(fields);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot create " + type, e);
        }
    }
}
