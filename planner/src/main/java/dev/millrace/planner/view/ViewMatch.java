package dev.millrace.planner.view;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.AggregateFunction;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.property.Nullability;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One way to put a view in the place of some of a block's tables (Goldstein and Larson, 2001). The block's condition
 * must imply the view's, and what it demands beyond that must be computable from the view's columns.
 */
final class ViewMatch {
    /** A table that is joined to itself n times has n! mappings. */
    private static final int MAX_MAPPINGS = 120;

    private final ViewShape shape;
    private final JoinBlock block;
    private final List<ScanNode> covered;
    private final Set<Symbol> coveredColumns = new HashSet<>();
    private final Map<Symbol, Symbol> toQuery = new HashMap<>();
    private final Implications viewCondition;
    private final CteScanNode reader;
    private final Map<Scalar, Symbol> values = new HashMap<>();
    private final Set<Symbol> inexact = new HashSet<>();
    private final Map<ViewShape.Measure, Symbol> aggregates = new LinkedHashMap<>();
    private final List<Scalar> surplus = new ArrayList<>();

    private ViewMatch(ViewShape shape, JoinBlock block, List<ScanNode> covered, SymbolAllocator symbols) {
        this.shape = shape;
        this.block = block;
        this.covered = covered;
        for (int index = 0; index < covered.size(); index++) {
            ScanNode own = shape.block().scans().get(index);
            ScanNode counterpart = covered.get(index);
            coveredColumns.addAll(counterpart.outputs());
            // A column that the query does not read keeps the view's symbol, and so matches nothing.
            own.outputs()
                    .forEach(output ->
                            counterpart.outputFor(own.columnOf(output)).ifPresent(same -> toQuery.put(output, same)));
        }
        viewCondition = new Implications(viewConjuncts());
        reader = shape.view().reader(Lists.map(shape.view().query().columns(), symbols::copy));
        Map<Symbol, Symbol> read = Lists.zip(reader.columns(), reader.outputs());
        shape.values().forEach((column, value) -> {
            // Operators take their literals as literals.
            if (!Scalars.isConstant(value)) {
                values.putIfAbsent(inQueryTerms(value), requireNonNull(read.get(column)));
            }
        });
        shape.inexact().forEach(column -> inexact.add(requireNonNull(read.get(column))));
        shape.aggregates()
                .forEach((column, measure) ->
                        aggregates.putIfAbsent(measure.map(this::inQueryTerms), requireNonNull(read.get(column))));
    }

    /** The matches under which the view has all rows that the block needs, and can tell them from its others. */
    static Stream<ViewMatch> all(ViewShape shape, JoinBlock block, SymbolAllocator symbols) {
        List<List<ScanNode>> mappings = new ArrayList<>();
        if (hasAllTables(block, shape)) {
            addMappings(shape.block().scans(), block.scans(), List.of(), mappings);
        }
        return mappings.stream()
                .map(covered -> new ViewMatch(shape, block, covered, symbols))
                .filter(ViewMatch::subsumes);
    }

    /** The view's rows that the block wants, joined to the block's other inputs. */
    Plan rows() {
        List<Plan> others = Lists.filter(block.inputs(), input -> !covered.contains(input));
        return JoinBlock.join(Lists.concat(List.of(reader), others), surplus);
    }

    boolean coversAllInputs() {
        return covered.size() == block.inputs().size();
    }

    boolean filtersRows() {
        return !surplus.isEmpty();
    }

    /** One of the block's expressions over {@link #rows}, with the very value that it has in each of the block's rows. */
    Optional<Scalar> exactValue(Scalar scalar) {
        return translate(scalar).filter(value -> !Scalars.readsAny(value, inexact));
    }

    /** The same, but with any value that is equal, as will do for a grouping key. */
    Optional<Scalar> equalValue(Scalar scalar) {
        return translate(scalar).filter(value -> value instanceof Symbol || !Scalars.readsAny(value, inexact));
    }

    /** The view's grouping keys over {@link #rows}; nothing for one that it does not show. */
    List<Optional<Scalar>> viewKeys() {
        return Lists.map(shape.keys().orElseThrow(), key -> Optional.ofNullable(values.get(inQueryTerms(key))));
    }

    /** The column with one of the query's aggregates, computed for each of the view's groups. */
    Optional<Symbol> aggregate(ViewShape.Measure measure) {
        return Optional.ofNullable(aggregates.get(measure.map(viewCondition::canonical)));
    }

    /** The column with the number of rows in each group: COUNT(*), or the count of a value that is never NULL here. */
    Optional<Symbol> rowCount() {
        Set<Symbol> nonNull = new HashSet<>(new Implications(block.conjuncts()).nonNull());
        return aggregates.entrySet().stream()
                .filter(entry -> {
                    ViewShape.Measure measure = entry.getKey();
                    return measure.function() == AggregateFunction.COUNT
                            && !measure.distinct()
                            && (measure.argument() == null || Nullability.isNonNull(measure.argument(), nonNull));
                })
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** Whether one of the block's expressions is NULL in none of its rows. */
    boolean isNeverNull(Scalar scalar) {
        Set<Symbol> nonNull = new HashSet<>(new Implications(block.conjuncts()).nonNull());
        block.inputs().forEach(input -> nonNull.addAll(Nullability.nonNull(input)));
        return Nullability.isNonNull(scalar, nonNull);
    }

    private boolean subsumes() {
        Implications queryCondition = new Implications(block.conjuncts());
        if (!viewConjuncts().stream().allMatch(queryCondition::implies)) {
            return false;
        }
        for (Scalar conjunct : Lists.filter(block.conjuncts(), conjunct -> !viewCondition.implies(conjunct))) {
            Optional<Scalar> test = translate(conjunct)
                    .filter(condition -> !Scalars.readsAny(condition, inexact)
                            || Predicates.comparedSymbol(condition).isPresent());
            if (test.isEmpty()) {
                return false;
            }
            surplus.add(test.get());
        }
        return true;
    }

    private List<Scalar> viewConjuncts() {
        return Lists.map(shape.block().conjuncts(), conjunct -> Scalars.substitute(conjunct, toQuery));
    }

    private Scalar inQueryTerms(Scalar ofView) {
        return viewCondition.canonical(Scalars.substitute(ofView, toQuery));
    }

    private Optional<Scalar> translate(Scalar scalar) {
        if (!Scalars.readsAny(scalar, coveredColumns)) {
            return Optional.of(scalar);
        }
        Symbol column = values.get(viewCondition.canonical(scalar));
        if (column != null || !(scalar instanceof Call call)) {
            return Optional.ofNullable(column);
        }
        List<Optional<Scalar>> arguments = Lists.map(call.arguments(), this::translate);
        return arguments.stream().allMatch(Optional::isPresent)
                ? Optional.of(call.withArguments(Lists.map(arguments, Optional::orElseThrow)))
                : Optional.empty();
    }

    private static boolean hasAllTables(JoinBlock block, ViewShape shape) {
        List<BaseTable> unused = new ArrayList<>(Lists.map(block.scans(), ScanNode::table));
        return shape.block().scans().stream().allMatch(scan -> unused.remove(scan.table()));
    }

    private static void addMappings(
            List<ScanNode> ofView, List<ScanNode> ofQuery, List<ScanNode> chosen, List<List<ScanNode>> mappings) {
        if (chosen.size() == ofView.size()) {
            mappings.add(chosen);
            return;
        }
        for (ScanNode scan : ofQuery) {
            if (mappings.size() < MAX_MAPPINGS
                    && scan.table().equals(ofView.get(chosen.size()).table())
                    && !chosen.contains(scan)) {
                addMappings(ofView, ofQuery, Lists.append(chosen, scan), mappings);
            }
        }
    }
}
