package dev.millrace.planner.parse;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One node of JSqlParser's tree, which keeps track of the fields that have been read. The lowering sees the tree in no
 * other way, and {@link #checkAllRead} finds the fields by reflection. So a clause that nobody thought of, or that a
 * later JSqlParser adds, cannot be dropped silently.
 */
final class Parts {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return fieldsOf(type);
        }
    };

    private final Object node;
    private final List<Field> fields;
    private final BitSet read = new BitSet();
    private final Tree tree;
    private boolean elementsRead;

    /** The nodes that have been reached. */
    private static final class Tree {
        final IdentityHashMap<Object, Parts> byNode = new IdentityHashMap<>();
        final List<Parts> inOrder = new ArrayList<>();

        Parts of(Object node) {
            Parts parts = byNode.get(node);
            if (parts == null) {
                parts = new Parts(node, this);
                byNode.put(node, parts);
                inOrder.add(parts);
            }
            return parts;
        }
    }

    private Parts(Object node, Tree tree) {
        this.node = node;
        this.fields = FIELDS.get(node.getClass());
        this.tree = tree;
    }

    static Parts ofRoot(Object root) {
        return new Tree().of(root);
    }

    /** The refusal for a tree that the lowering has no meaning for. */
    static UnsupportedQueryException unreadable() {
        return refuse("syntax that only H2's parser reads");
    }

    boolean is(Class<?> type) {
        return type.isInstance(node);
    }

    boolean isSameKind(Parts other) {
        return node.getClass() == other.node.getClass();
    }

    Parts child(String field) {
        return optionalChild(field).orElseThrow(Parts::unreadable);
    }

    Optional<Parts> optionalChild(String field) {
        return Optional.ofNullable(take(field)).map(tree::of);
    }

    /** The nodes in a field that holds a list; none if it is null. */
    List<Parts> children(String field) {
        return optionalChild(field).map(Parts::elements).orElse(List.of());
    }

    /** The nodes of this one, which must be a list. */
    List<Parts> elements() {
        elementsRead = true;
        return Lists.map(asList(node), tree::of);
    }

    boolean flag(String field) {
        return Boolean.TRUE.equals(take(field));
    }

    /** A string, a number or the name of an enum constant; empty if the field is null. */
    String text(String field) {
        return textOf(take(field));
    }

    /** Our enum constant that has the name of JSqlParser's. */
    <T extends Enum<T>> T constant(String field, Class<T> type) {
        String name = text(field);
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> constant.name().equals(name))
                .findFirst()
                .orElseThrow(Parts::unreadable);
    }

    List<String> texts(String field) {
        Object list = take(field);
        return list == null ? List.of() : Lists.map(asList(list), Parts::textOf);
    }

    /** Marks fields as read that record only how something was spelled. */
    Parts ignoring(String... names) {
        for (String name : names) {
            take(name);
        }
        return this;
    }

    /** Refuses the statement if any node that has been reached holds something that has not been read. */
    void checkAllRead(Runnable checkpoint) {
        for (Parts parts : tree.inOrder) {
            checkpoint.run();
            parts.checkRead();
        }
    }

    private void checkRead() {
        if (!elementsRead && node instanceof Collection<?> elements && !elements.isEmpty()) {
            throw unread("elements");
        }
        for (int index = read.nextClearBit(0); index < fields.size(); index = read.nextClearBit(index + 1)) {
            if (!isBlank(valueOf(fields.get(index)))) {
                throw unread(fields.get(index).getName());
            }
        }
    }

    private UnsupportedQueryException unread(String field) {
        return new UnsupportedQueryException(unreadable().getMessage() + " (" + field + " of "
                + node.getClass().getSimpleName() + ")");
    }

    private @Nullable Object take(String name) {
        for (int index = 0; index < fields.size(); index++) {
            if (fields.get(index).getName().equals(name)) {
                read.set(index);
                return valueOf(fields.get(index));
            }
        }
        throw unreadable();
    }

    private @Nullable Object valueOf(Field field) {
        try {
            return field.get(node);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<?> asList(Object value) {
        if (value instanceof List<?> list) {
            return list;
        }
        throw unreadable();
    }

    private static String textOf(@Nullable Object value) {
        if (value instanceof Enum<?> constant) {
            return constant.name();
        }
        if (value == null || value instanceof String || value instanceof Number) {
            return Objects.toString(value, "");
        }
        throw unreadable();
    }

    private static boolean isBlank(@Nullable Object value) {
        return value == null
                || value.equals(false)
                || value.equals(0)
                || value.equals("")
                || (value instanceof Collection<?> collection && collection.isEmpty());
    }

    /** A subclass's fields come first. Transient ones point back into the parser. */
    private static List<Field> fieldsOf(Class<?> type) {
        List<Field> found = new ArrayList<>();
        for (Class<?> owner = type; !owner.getName().startsWith("java."); owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !Modifier.isTransient(field.getModifiers())) {
                    field.setAccessible(true);
                    found.add(field);
                }
            }
        }
        return List.copyOf(found);
    }
}
