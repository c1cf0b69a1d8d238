package dev.millrace.planner.explain;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A JSON object under construction. Its values are strings, numbers, booleans, objects, and lists of those. */
final class JsonObject {
    private static final MathContext DIGITS = new MathContext(6);

    private final Map<String, Object> members = new LinkedHashMap<>();

    /** A null is left out. */
    JsonObject put(String name, @Nullable Object value) {
        if (value != null) {
            members.put(name, value);
        }
        return this;
    }

    /** In milliseconds; left out if empty. */
    JsonObject putTime(String name, OptionalDouble nanos) {
        return nanos.isPresent() ? putTime(name, nanos.getAsDouble()) : this;
    }

    JsonObject putTime(String name, double nanos) {
        return put(name, nanos / 1e6);
    }

    @Override
    public String toString() {
        StringBuilder json = new StringBuilder();
        write(this, "\n", json);
        return json.append('\n').toString();
    }

    /** @param lineStart a line break and the current indentation */
    private static void write(Object value, String lineStart, StringBuilder json) {
        String inner = lineStart + "  ";
        String separator = "";
        if (value instanceof JsonObject object) {
            json.append('{');
            for (Map.Entry<String, Object> member : object.members.entrySet()) {
                json.append(separator)
                        .append(inner)
                        .append(quoted(member.getKey()))
                        .append(": ");
                write(member.getValue(), inner, json);
                separator = ",";
            }
            json.append(lineStart).append('}');
        } else if (value instanceof List<?> list) {
            json.append('[');
            for (Object element : list) {
                write(element, inner, json.append(separator).append(inner));
                separator = ",";
            }
            json.append(list.isEmpty() ? "" : lineStart).append(']');
        } else if (value instanceof Double number) {
            json.append(number(number));
        } else {
            json.append(value instanceof String text ? quoted(text) : value);
        }
    }

    /** JSON has no infinity, which the estimate for a huge cross join may reach. */
    private static String number(double value) {
        if (!(value < 1e15)) {
            return Double.toString(Double.isFinite(value) ? value : Double.MAX_VALUE);
        }
        return value == Math.rint(value)
                ? Long.toString((long) value)
                : BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString();
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int index = 0; index < text.length(); index++) {
            char character = text.charAt(index);
            if (character == '"' || character == '\\') {
                json.append('\\').append(character);
            } else if (character == '\n') {
                json.append("\\n");
            } else if (Character.isISOControl(character) || Character.isSurrogate(character)) {
                json.append(String.format(Locale.ENGLISH, "\\u%04x", (int) character));
            } else {
                json.append(character);
            }
        }
        return json.append('"').toString();
    }
}
