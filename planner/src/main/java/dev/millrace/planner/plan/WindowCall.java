package dev.millrace.planner.plan;

import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.expression.Symbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One function of a {@link WindowNode}.
 *
 * @param aggregate null unless the function is AGGREGATE
 * @param spelling as in {@link AggregateCall}
 * @param arguments for LAG and LEAD the value, and then the distance and the default if they are given
 */
public record WindowCall(
        Symbol output,
        WindowFunction function,
        @Nullable AggregateFunction aggregate,
        List<Symbol> arguments,
        boolean ignoreNulls,
        WindowFrame frame,
        @Nullable SqlTemplate spelling) {
    public WindowCall(
            Symbol output,
            WindowFunction function,
            @Nullable AggregateFunction aggregate,
            List<Symbol> arguments,
            boolean ignoreNulls,
            WindowFrame frame) {
        this(output, function, aggregate, arguments, ignoreNulls, frame, null);
    }

    public static WindowCall rowNumber(Symbol output) {
        return new WindowCall(output, WindowFunction.ROW_NUMBER, null, List.of(), false, WindowFrame.DEFAULT);
    }

    /** Whether it can tell apart rows that the window's order finds equal. */
    public boolean dependsOnOrderOfPeers() {
        return switch (function) {
            case RANK, DENSE_RANK, PERCENT_RANK, CUME_DIST -> false;
            case AGGREGATE -> frame.unit() == WindowFrame.Unit.ROWS || aggregate == AggregateFunction.OTHER;
            default -> true;
        };
    }

    WindowCall renamed(Renaming renaming) {
        return new WindowCall(
                renaming.symbol(output),
                function,
                aggregate,
                renaming.symbols(arguments),
                ignoreNulls,
                frame.renamed(renaming),
                spelling);
    }
}
