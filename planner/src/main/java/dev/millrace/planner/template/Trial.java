package dev.millrace.planner.template;

import dev.millrace.planner.cost.Statistics;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.ScanHint;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A filter with slots, to be tried on its table's sample. Those of two templates are equal if they test the same. */
final class Trial {
    /** So many rows are tried if each takes a pattern match or a call into H2, and about so many otherwise. */
    private static final int FEW_ROWS = 128;

    private static final int ALL_ROWS = 2048;

    /** So many sampled rows pass or fail by chance. */
    private static final double NOISE_ROWS = 2;

    private final ScanNode scan;
    private final Scalar condition;
    private final Structure structure;
    private final boolean dear;

    Trial(ScanNode source, Scalar filter) {
        List<Symbol> read = List.copyOf(Scalars.symbols(filter));
        SymbolAllocator symbols = new SymbolAllocator();
        List<Symbol> own = Lists.map(read, symbols::copy);
        this.scan = new ScanNode(source.table(), "", own, Lists.map(read, source::columnOf), List.of(), ScanHint.NONE);
        this.condition = Scalars.substitute(filter, Lists.zip(read, own));
        this.structure = new Structure(scan, condition);
        this.dear = Scalars.contains(filter, part -> part instanceof Call call && !isCheap(call));
    }

    /** The share of rows that pass, raised by its uncertainty. A filter that cannot be tried passes all. */
    double share(Statistics statistics, Function<Slot, List<Scalar>> values) {
        Scalar filled = Slot.fill(condition, values);
        return dear
                ? statistics.roughSelectivity(scan, filled, FEW_ROWS).orElse(1) + NOISE_ROWS / FEW_ROWS
                : statistics.selectivity(scan, filled).orElse(1) + NOISE_ROWS / ALL_ROWS;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Trial trial && structure.equals(trial.structure);
    }

    @Override
    public int hashCode() {
        return structure.hashCode();
    }

    private static boolean isCheap(Call call) {
        return switch (call.operation()) {
            case AND, OR, NOT, IS_NULL, YEAR, MONTH, DAY -> true;
            default ->
                (call.operation().isComparison() || call.is(Operation.IN))
                        && call.comparesDirectly()
                        && call.argument(0).type().kind() != TypeKind.OPAQUE;
        };
    }
}
