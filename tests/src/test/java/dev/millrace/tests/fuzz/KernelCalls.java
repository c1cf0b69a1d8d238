package dev.millrace.tests.fuzz;

import dev.millrace.executor.kernel.KernelForm;
import dev.millrace.executor.kernel.KernelTable;
import dev.millrace.executor.kernel.Operand;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes the entries of the kernel table as forms for {@link Expressions}, so that a new kernel is fuzzed from its first day. */
final class KernelCalls {
    /** A call on numbers is cast to the first, and any other to the second. */
    static final List<Family> FAMILIES = List.of(Family.FLOAT, Family.TEXT);

    private static final Set<Operand> NUMBERS = Set.of(Operand.INTEGER, Operand.EXACT, Operand.FLOAT, Operand.NUMBER);
    private static final Pattern PLACE = Pattern.compile("\\{(\\w+)(?:\\.\\.\\.)?}|<(\\w+)>");
    /** Those on any type are among the forms of every family already. */
    private static final Map<Boolean, List<KernelForm>> BY_NUMBERS = KernelTable.forms().stream()
            .filter(form -> !form.operands().contains(Operand.ANY))
            .collect(Collectors.partitioningBy(form -> NUMBERS.containsAll(form.operands())));

    private KernelCalls() {}

    static String form(Family family, Dice dice) {
        KernelForm form = dice.pick(BY_NUMBERS.get(family == Family.FLOAT));
        String call = PLACE.matcher(form.sql())
                .replaceAll(place -> Matcher.quoteReplacement(dice.oneOf(
                        place.group(1) != null
                                ? operands(Operand.valueOf(place.group(1)), form)
                                : words(place.group(2)))));
        return "CAST(" + call + (family == Family.FLOAT ? " AS DOUBLE)" : " AS VARCHAR)");
    }

    /** Equal decimals may print differently, and which of them stands for a group is open, so none is printed here. */
    private static String operands(Operand operand, KernelForm form) {
        return switch (operand) {
            case TEXT -> "$s;$s;$s;$c";
            case PATTERN -> patterns(form.sql());
            case PRINTABLE -> "$s;$s;$i;$d;$t;$u";
            case BOOLEAN -> "$b";
            case INTEGER -> form.sql().matches("(REPEAT|.PAD|ROUND|TRUNC).*") ? "1;2;3;0;$z" : "$i;$i;1;2";
            case EXACT -> "$n;$n;$i";
            case FLOAT -> "$f";
            case NUMBER, ANY -> "$f;$n;$i";
            case DATED -> "$d";
            case DATETIME -> "$d;$d;$d;$t";
            case INTERVAL -> "INTERVAL '36' HOUR;INTERVAL '-1' MONTH;INTERVAL '1' DAY";
            case DURATION -> "$v;($d - $d)";
        };
    }

    private static String patterns(String call) {
        if (call.startsWith("FORMATDATETIME")) {
            return "'yyyy-MM';'dd.MM.yyyy HH:mm';'EEE';'MM'";
        }
        if (call.startsWith("TO_CHAR")) {
            return "'YYYY-MM-DD';'HH24:MI:SS';'Mon'";
        }
        return call.contains("ILIKE") ? "'%b%';'A_';'%';'_'" : "'i';'c';'a';'[ab]+';'^a.'";
    }

    /** For a field, or the type of a cast. */
    private static String words(String place) {
        return switch (place) {
            case "field" -> "YEAR;QUARTER;MONTH;WEEK;DAY;HOUR;MINUTE;SECOND;DOW;EPOCH";
            case "INTEGER" -> "INT;BIGINT";
            case "EXACT" -> "INT;DECIMAL(12,1);DECIMAL(30,4)";
            case "FLOAT" -> "DOUBLE;REAL";
            case "NUMBER" -> "INT;DECIMAL(12,1);DOUBLE";
            case "DATED", "DATETIME" -> "DATE;TIMESTAMP;TIMESTAMP(0)";
            default -> "VARCHAR;VARCHAR(3)";
        };
    }
}
