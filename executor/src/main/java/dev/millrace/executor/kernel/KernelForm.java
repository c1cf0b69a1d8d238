package dev.millrace.executor.kernel;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the {@link KernelTable}: a way to write a call, and what makes its kernel.
 *
 * @param sql the call, with {@code {OPERAND}} for an argument, {@code {OPERAND...}} for one or more, {@code <field>} for
 *     a date-time field and {@code <OPERAND>} for the type of a cast
 * @param shape the SQL without all that, as {@link #shapeOf} gives it for a call
 */
public record KernelForm(String sql, String shape, List<Operand> operands, Operand result, Factory factory) {
    private static final Pattern ARGUMENT = Pattern.compile("\\{(\\w+)(\\.\\.\\.)?}");
    private static final Pattern TARGET = Pattern.compile("<([A-Z]+)>");
    private static final Pattern FIELD = Pattern.compile("\\w+\\('?(\\w+)'?( FROM |, )");
    private static final String CAST = "CAST(? AS <type>)";

    /** Makes kernels. It is called on the statement's thread. */
    interface Factory {
        /** Null if it has none for this call. */
        @Nullable
        Kernel create(CallSite site);
    }

    static KernelForm of(String sql, Factory factory) {
        List<Operand> operands = ARGUMENT.matcher(sql)
                .results()
                .map(match -> Operand.valueOf(match.group(1)))
                .toList();
        Optional<Operand> target = TARGET.matcher(sql)
                .results()
                .map(match -> Operand.valueOf(match.group(1)))
                .findFirst();
        String shape = target.isPresent() ? CAST : shapeOf(List.of(ARGUMENT.split(sql, -1)));
        return new KernelForm(sql, shape, operands, target.orElse(Operand.ANY), factory);
    }

    /** An implicit conversion has the shape of a cast. */
    static String shapeOf(Call call) {
        List<String> fragments = new ArrayList<>(call.template().fragments());
        if (call.is(Operation.CONVERT)
                || (call.is(Operation.CAST) && !fragments.get(1).contains(" FORMAT "))) {
            return CAST;
        }
        String opening = fragments.get(0);
        Matcher field = FIELD.matcher(opening);
        if (field.matches() && !opening.startsWith("TRIM(")) {
            fragments.set(0, opening.substring(0, opening.indexOf('(')) + "(<field>" + field.group(2));
        }
        return shapeOf(fragments);
    }

    /** The name of the call's date-time field, which for {@code HOUR(a)} and its kin is that of the function. */
    static String fieldName(Call call) {
        String opening = call.template().fragments().get(0);
        Matcher field = FIELD.matcher(opening);
        return (field.matches() ? field.group(1) : opening.replace("(", "")).toUpperCase(Locale.ENGLISH);
    }

    /** For a call of this form's shape. */
    boolean accepts(Call call) {
        int count = call.arguments().size();
        if (!result.accepts(call) || (sql.contains("...") ? count < operands.size() : count != operands.size())) {
            return false;
        }
        return IntStream.range(0, count)
                .allMatch(index ->
                        operands.get(Math.min(index, operands.size() - 1)).accepts(call.argument(index)));
    }

    /** A separator is written once, however many arguments it separates. */
    private static String shapeOf(List<String> fragments) {
        return IntStream.range(0, fragments.size())
                .filter(index -> index == 0 || !fragments.get(index).equals(fragments.get(index - 1)))
                .mapToObj(fragments::get)
                .collect(Collectors.joining("?"));
    }
}
