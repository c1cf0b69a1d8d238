package dev.millrace.planner.bind;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Window;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.WindowFrame;
import dev.millrace.planner.plan.WindowFrame.Bound;
import dev.millrace.planner.type.OpaqueValue;
import dev.millrace.planner.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds the frame clause of a window. Offsets must be constants, as H2 checks others row by row. */
final class FrameBinder {
    private final BlockContext context;
    private final ScalarBinder binder;
    private final List<SortKey> order;
    private final Function<Scalar, Symbol> column;

    /** @param column makes a value a column of the window's input */
    FrameBinder(BlockContext context, ScalarBinder binder, List<SortKey> order, Function<Scalar, Symbol> column) {
        this.context = context;
        this.binder = binder;
        this.order = order;
        this.column = column;
    }

    WindowFrame bind(Window.@Nullable Frame frame) {
        if (frame == null) {
            return WindowFrame.DEFAULT;
        }
        WindowFrame.Unit unit = WindowFrame.Unit.valueOf(frame.unit().name());
        Bound start = bound(frame.start(), unit);
        Bound end = frame.end() == null ? Bound.CURRENT : bound(frame.end(), unit);
        return new WindowFrame(
                unit,
                start,
                end,
                WindowFrame.Exclusion.valueOf(frame.exclusion().name()));
    }

    private Bound bound(Window.Bound written, WindowFrame.Unit unit) {
        if (written.side() == Window.Side.CURRENT) {
            return Bound.CURRENT;
        }
        if (written.offset() == null) {
            return Bound.UNBOUNDED;
        }
        Scalar bound = binder.bind(written.offset());
        boolean preceding = written.side() == Window.Side.PRECEDING;
        if (!((bound instanceof BoundParameter parameter ? parameter.bound() : bound) instanceof Literal offset)
                || !isNonNegative(offset.value())) {
            throw refuse("a window frame with a varying or negative offset");
        }
        if (unit == WindowFrame.Unit.RANGE) {
            return rangeBound(offset, preceding);
        }
        if (!(offset.value() instanceof Long count) || count > Integer.MAX_VALUE) {
            throw refuse("a window frame whose offset is not an INTEGER");
        }
        return new Bound(false, preceding ? -count : count, null);
    }

    private Bound rangeBound(Literal offset, boolean preceding) {
        SortKey key = order.size() == 1 ? order.get(0) : null;
        TypeKind kind = key == null ? TypeKind.NULL : key.symbol().type().kind();
        if (key == null
                || !(kind.isExactNumber()
                        || kind.isBinaryFloat()
                        || kind == TypeKind.DATE
                        || key.symbol().type().name().startsWith("TIMESTAMP"))) {
            throw refuse("a RANGE offset on this sort key");
        }
        Scalar moved = context.calls()
                .arithmetic(
                        preceding == key.descending() ? Operation.ADD : Operation.SUBTRACT,
                        List.of(key.symbol(), offset));
        return new Bound(
                false,
                preceding ? -1 : 1,
                column.apply(context.calls().convert(moved, key.symbol().type())));
    }

    private static boolean isNonNegative(@Nullable Object offset) {
        if (offset instanceof OpaqueValue interval) {
            return interval.toString().matches("INTERVAL '[^-].*");
        }
        return offset instanceof Number number && number.doubleValue() >= 0;
    }
}
