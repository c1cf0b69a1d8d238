package dev.millrace.planner.cost;

import dev.millrace.planner.catalog.TableIndex;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ScanNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** How H2 reads one table, given the conjuncts whose other operands are known at that point of its nested loops. */
final class H2TableAccess {
    private static final double LOOK_UP = 500;
    private static final double STORED_ROW = 70;
    /** Beyond this many rows, each descent of a tree misses the cache more often. */
    private static final double CACHED_ROWS = 20_000;
    /** An entry of a secondary index, and then its row by key. */
    private static final double INDEXED_ROW = 450;

    private final ScanNode scan;
    private final List<Scalar> conjuncts;
    private final Estimator estimator;

    H2TableAccess(ScanNode scan, List<Scalar> conjuncts, Estimator estimator) {
        this.scan = scan;
        this.conjuncts = conjuncts;
        this.estimator = estimator;
    }

    /** Finding one entry of an index. */
    static double descent(double tableRows) {
        return LOOK_UP * depth(tableRows);
    }

    private static double depth(double tableRows) {
        return 1 + Math.max(0, Math.log(tableRows / CACHED_ROWS));
    }

    /** The cheapest way; one that delivers the wanted order counts as free of the sort that it saves. */
    H2Work work(List<Symbol> wanted) {
        double tableRows = estimator.rows(scan);
        double rows = tableRows * estimator.selectivity(scan, conjuncts);
        double test = H2Costs.EXPRESSION * Math.min(3, conjuncts.size());
        List<Symbol> storedOrder = scan.table()
                .rowKeyColumn()
                .flatMap(scan::outputFor)
                .map(List::of)
                .orElse(List.of());
        double scanned = STORED_ROW + estimator.statistics().decodingNanos(scan.table());
        H2Work best = new H2Work(LOOK_UP, tableRows * (scanned + test), rows, storedOrder);
        boolean narrowed = false;
        double bestBelieved = Double.POSITIVE_INFINITY;
        double depth = depth(tableRows);
        for (TableIndex index : scan.table().indexes()) {
            List<Scalar> used = usableConjuncts(index);
            List<Symbol> order = order(index);
            double perRow = (index.rowKey() ? STORED_ROW : INDEXED_ROW * depth) + test;
            double believed = perRow * tableRows * estimator.selectivity(scan, used);
            double read = tableRows * estimator.selectivity(scan, searchedFor(used));
            // H2 prefers any index with a condition to a scan, and an index for the order only if it has no such one.
            boolean better =
                    used.isEmpty() ? !narrowed && startsAlike(order, wanted) : !narrowed || believed < bestBelieved;
            if (better) {
                best = new H2Work(descent(tableRows), read * perRow, Math.min(rows, read), order);
                bestBelieved = believed;
                narrowed = !used.isEmpty();
            }
        }
        return best;
    }

    /** Whether one index answers all conjuncts and delivers the order. */
    boolean servesAlone(List<Symbol> wanted) {
        if (conjuncts.isEmpty() && wanted.isEmpty()) {
            return true;
        }
        return scan.table().indexes().stream()
                .anyMatch(index ->
                        usableConjuncts(index).containsAll(conjuncts) && (wanted.isEmpty() || decides(index, wanted)));
    }

    /** H2 chooses an index by all its usable conjuncts, but after a leading IN list it searches by nothing else. */
    private static List<Scalar> searchedFor(List<Scalar> used) {
        return !used.isEmpty() && ((Call) used.get(0)).is(Operation.IN) ? used.subList(0, 1) : used;
    }

    /** Whether reading the index leaves no ties to sort. */
    private boolean decides(TableIndex index, List<Symbol> wanted) {
        List<Symbol> order = order(index);
        return Collections.indexOfSubList(order, wanted) == 0
                || (index.unique()
                        && order.size() == index.columns().size()
                        && Collections.indexOfSubList(wanted, order) == 0);
    }

    private static boolean startsAlike(List<Symbol> order, List<Symbol> wanted) {
        return !order.isEmpty() && !wanted.isEmpty() && order.get(0).equals(wanted.get(0));
    }

    private List<Symbol> order(TableIndex index) {
        return index.columns().stream()
                .map(scan::outputFor)
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    /** Equalities on a prefix of the index, and then a range on the next column. */
    private List<Scalar> usableConjuncts(TableIndex index) {
        List<Scalar> used = new ArrayList<>();
        for (int position : index.columns()) {
            Symbol column = scan.outputFor(position).orElse(null);
            List<Scalar> bounds =
                    column == null ? List.of() : Lists.filter(conjuncts, conjunct -> bounds(conjunct, column));
            used.addAll(bounds);
            if (bounds.stream()
                    .noneMatch(bound -> ((Call) bound).is(Operation.EQUAL) || ((Call) bound).is(Operation.IN))) {
                break;
            }
        }
        return used;
    }

    private boolean bounds(Scalar conjunct, Symbol column) {
        if (!(conjunct instanceof Call call) || call.is(Operation.NOT_EQUAL)) {
            return false;
        }
        if (call.is(Operation.OR)) {
            return call.arguments().stream()
                    .allMatch(term -> term instanceof Call test && test.is(Operation.EQUAL) && bounds(test, column));
        }
        if (call.is(Operation.LIKE)) {
            return call.argument(0).equals(column)
                    && Slot.withExamples(call.argument(1)) instanceof Literal pattern
                    && pattern.value() instanceof String text
                    && !text.startsWith("%")
                    && !text.startsWith("_");
        }
        boolean comparison = call.operation().isComparison() || call.is(Operation.NOT_DISTINCT);
        if (!comparison && !call.is(Operation.IN) && !call.is(Operation.IS_NULL)) {
            return false;
        }
        List<Scalar> own = Lists.filter(call.arguments(), argument -> Scalars.readsAny(argument, scan.outputs()));
        return own.equals(List.of(column)) && (comparison || call.argument(0).equals(column));
    }
}
