package dev.millrace.executor.kernel;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.syntax.Dialect;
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
        return regex == null ? null : TextKernel.toNumber(row -> regex.match(row, Matcher::find) ? 1 : 0).create(site);
    }

    static @Nullable Kernel substring(CallSite site) {
        RegexKernels regex = compile(site, "");
        return regex == null ? null : TextKernel.toText(row -> regex.match(row, Matcher::find) ? regex.matcher.group() : null).create(site);
    }

    /** The other modes write references to groups differently, and PostgreSQL's replaces one match unless told otherwise. */
    static @Nullable Kernel replace(CallSite site) {
        String flags = flags(site, 3);
        if (flags == null || !(site.constant(2) instanceof String replacement)
                || (site.flavor() != Dialect.Flavor.REGULAR && (replacement.contains("\\") || replacement.contains("$")))) {
            return null;
        }
        boolean postgres = site.flavor() == Dialect.Flavor.POSTGRESQL;
        RegexKernels regex = compile(site, postgres ? flags.replace("g", "") : flags);
        Function<Matcher, String> replace = postgres && !flags.contains("g") ? matcher -> matcher.replaceFirst(replacement) : matcher -> matcher.replaceAll(replacement);
        return regex == null ? null : TextKernel.toText(row -> regex.match(row, replace)).create(site);
    }

    private <T> T match(TextRow row, Function<Matcher, T> action) {
        token.checkBeforeCall(calls++);
        try {
            return action.apply(matcher.reset(row.text(0)));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | StackOverflowError badReplacementOrTooDeep) {
            throw new TextRow.Declined();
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
