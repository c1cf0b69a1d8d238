package dev.millrace.executor.kernel;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The functions of a constant regular expression, which H2 would compile again for each row. */
final class RegexKernels {
    private final Matcher matcher;
    private final CancelToken token;
    private int calls;

    private RegexKernels(Pattern pattern, CancelToken token) {
        this.matcher = pattern.matcher("");
        this.token = token;
    }

    static @Nullable Kernel like(CallSite site) {
        RegexKernels regex = compile(site, flags(site, 2));
        if (regex == null) {
            return null;
        }
        RegexAutomaton simple = RegexAutomaton.of(regex.matcher.pattern());
        return TextMeasure.of(row -> {
                    TextCursor text = row.text(0);
                    boolean occurs = (simple != null && simple.appliesTo(text))
                            ? simple.occursIn(text)
                            : regex.match(row, Matcher::find);
                    return occurs ? 1 : 0;
                })
                .create(site);
    }

    static @Nullable Kernel substring(CallSite site) {
        RegexKernels regex = compile(site, "");
        return regex == null ? null : TextKernel.toText(regex::firstMatch).create(site);
    }

    /** Some modes write references to groups differently, and one replaces a single match unless told otherwise. */
    static @Nullable Kernel replace(CallSite site) {
        String flags = flags(site, 3);
        RegexKernels regex = flags == null ? null : compile(site, flags.replace("g", ""));
        if (regex == null || !(site.constant(2) instanceof String replacement)) {
            return null;
        }
        if ((replacement.contains("\\") || replacement.contains("$"))
                && !"a".equals(replaceInH2(site, "a", "(a)", "$1"))) {
            return null;
        }
        Object replaced = replaceInH2(site, "aa", "a", "b");
        Function<Matcher, String> replace = "bb".equals(replaced)
                ? matcher -> matcher.replaceAll(replacement)
                : matcher -> matcher.replaceFirst(replacement);
        return replaced == null
                ? null
                : TextKernel.toText((row, result) -> result.append(regex.match(row, replace)))
                        .create(site);
    }

    /** With the call's own flags; null if H2 rejects them. */
    private static @Nullable Object replaceInH2(CallSite site, String... arguments) {
        List<Scalar> constants = new ArrayList<>(site.call().arguments());
        for (int index = 0; index < arguments.length; index++) {
            constants.set(index, new Literal(arguments[index], SqlType.VARCHAR));
        }
        return site.trial(constants, SqlType.VARCHAR);
    }

    private void firstMatch(TextRow row, TextBuilder result) {
        if (match(row, Matcher::find)) {
            result.append(row.text(0), matcher.start(), matcher.end());
        } else {
            result.setNull();
        }
    }

    private <T> T match(TextRow row, Function<Matcher, T> action) {
        token.checkBeforeCall(calls++);
        try {
            return action.apply(matcher.reset(row.text(0).toString()));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | StackOverflowError badReplacementOrTooDeep) {
            throw new Declined();
        }
    }

    private static @Nullable String flags(CallSite site, int position) {
        return site.arity() > position ? (String) site.constant(position) : "";
    }

    private static @Nullable RegexKernels compile(CallSite site, @Nullable String flags) {
        if (flags == null || !flags.matches("[icnm]*") || !(site.constant(1) instanceof String expression)) {
            return null;
        }
        int bits = (site.call().template().isOperator() ? 0 : Pattern.UNICODE_CASE)
                | (flags.lastIndexOf('i') > flags.lastIndexOf('c') ? Pattern.CASE_INSENSITIVE : 0)
                | (flags.contains("n") ? Pattern.DOTALL : 0)
                | (flags.contains("m") ? Pattern.MULTILINE : 0);
        try {
            return new RegexKernels(Pattern.compile(expression, bits), site.token());
        } catch (PatternSyntaxException leftToH2) {
            return null;
        }
    }
}
