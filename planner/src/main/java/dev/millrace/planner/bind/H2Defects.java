package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.catalog.TableIndex;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.WindowFrame;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;

/**
 * Refuses valid queries that H2 answers wrongly, or rejects, depending on its plan and the order of rows. The engine
 * cannot predict that, so only H2 can give H2's answer. FuzzRegressionTest has an example of each.
 */
final class H2Defects {
    private static final Pattern SET_OPERATION = Pattern.compile("UNION |EXCEPT |MINUS |INTERSECT ");
    /** Outer columns in the ON clauses and aggregates of subqueries. H2 does not save these for each group. */
    private final Set<Symbol> unsaved = new HashSet<>();
    /** Outer columns that subqueries read after grouping. H2 mistakes these for ungrouped columns of the outer query. */
    private final Set<Symbol> mistaken = new HashSet<>();

    private final Set<Symbol> indexed = new HashSet<>();

    private boolean hasLimitedSetOperation;
    private int unnamedTables;

    /** Notes what an ON clause or the arguments of an aggregate read. */
    void noteUnsaved(Collection<Symbol> read, Scope scope) {
        unsaved.addAll(outerColumns(read, scope));
    }

    /**
     * Checks a block with groups or windows, once its subqueries are bound.
     *
     * @param values what it computes from the groups or beside the windows
     * @param subqueries those in the values
     */
    void checkGroupedBlock(Collection<Scalar> values, List<ApplyNode> subqueries, Scope scope) {
        IndexedGroups.check(subqueries);
        Set<Symbol> inSubqueries = read(List.of(), subqueries);
        if (mistaken.stream().anyMatch(scope::definesLocally)
                || inSubqueries.stream().anyMatch(symbol -> unsaved.contains(symbol) && scope.definesLocally(symbol))) {
            throw refuse(
                    "this correlation with a query that has groups or windows, which H2 evaluates on the wrong row");
        }
        mistaken.addAll(outerColumns(read(values, subqueries), scope));
    }

    private static List<Symbol> outerColumns(Collection<Symbol> symbols, Scope scope) {
        Scope outer = scope.outer();
        return outer == null ? List.of() : Lists.filter(symbols, outer::defines);
    }

    static Set<Symbol> read(Collection<Scalar> values, List<ApplyNode> subqueries) {
        Set<Symbol> read = Scalars.symbols(values);
        subqueries.forEach(apply -> read.addAll(Plans.freeSymbols(apply)));
        return read;
    }

    void noteUnnamedTable() {
        unnamedTables++;
    }

    /** H2 makes up a name for each table without one, and so finds no two such keys equal. */
    Scalar checkedGroupingKey(Supplier<Scalar> binding) {
        int before = unnamedTables;
        Scalar key = binding.get();
        if (unnamedTables != before) {
            throw refuse("a grouping key that reads a derived table without an alias, which H2 may reject");
        }
        return key;
    }

    void noteSetOperation(RowLimit limit, BlockContext context) {
        hasLimitedSetOperation |= context.reparsedByH2() && !limit.isNone();
    }

    /** Checks a block once its tables are bound. H2 pushes conditions below the limit of a set operation. */
    void checkConditions(PlainSelect select, Plan from) {
        if (hasLimitedSetOperation
                && (select.getWhere() != null || from instanceof JoinNode || from instanceof FilterNode)) {
            throw refuse("a limited set operation in a derived table or view, into which H2 pushes outer conditions");
        }
    }

    static void checkRightOfIntersect(Select operand) {
        boolean cut = operand.getLimit() != null || operand.getOffset() != null || operand.getFetch() != null;
        if (operand instanceof PlainSelect plain) {
            cut |= plain.getTop() != null
                    || (plain.getDistinct() != null && plain.getDistinct().getOnSelectItems() != null);
        }
        if (cut) {
            throw refuse("a row limit or DISTINCT ON to the right of INTERSECT, whose duplicates H2 keeps");
        }
        if (operand instanceof ParenthesedSelect parenthesed) {
            checkRightOfIntersect(parenthesed.getSelect());
        }
    }

    /** H2 takes a count or an extreme from an index even if there is a filter, unless that reads a column. */
    static void checkAggregateFilter(Scalar filter, Scope scope) {
        if (!filter.equals(Literal.TRUE) && Scalars.symbols(filter).stream().noneMatch(scope::definesLocally)) {
            throw refuse("a FILTER that reads no column, which H2 may ignore");
        }
    }

    /** H2 drops such a key after it has worked out where the window's own keys are, and then sorts by other values. */
    static void checkAggregateInOrderedWindow(Grouping.Syntax syntax, List<Scalar> arguments) {
        boolean collects = Set.of("ARRAY_AGG", "GROUP_CONCAT", "JSON_ARRAYAGG", "LISTAGG", "STRING_AGG")
                .contains(syntax.name());
        if (collects && syntax.sortKeys(arguments).stream().anyMatch(Scalars::isConstant)) {
            throw refuse("a constant sort key of an aggregate in an ordered window, whose order H2 loses");
        }
    }

    /** H2 looks the subquery's values up in an index on the column, as for IN, and so finds nothing if there are none. */
    static void checkEqualsAll(Expression operand) {
        if (ScalarBinder.unwrap(operand) instanceof Column) {
            throw refuse("a column compared by = ALL, for which H2 may lose rows");
        }
    }

    /** The comparison ignores a CHAR's padding, but a look-up of several values in an index does not. */
    static void checkSoughtValue(Scalar operand, SqlType sought) {
        if (operand instanceof Symbol && operand.type().kind() == TypeKind.VARCHAR && sought.kind() == TypeKind.CHAR) {
            throw refuse("a VARCHAR sought among CHAR values, whose padding counts in H2 if there is an index");
        }
    }

    void noteScan(ScanNode scan) {
        for (TableIndex index : scan.table().indexes()) {
            scan.outputFor(index.columns().get(0)).ifPresent(indexed::add);
        }
    }

    /** H2 rounds each value of an IN subquery to the type of the index, and finds a row once for each that lands on it. */
    void checkLookUp(Scalar operand, SqlType values) {
        TypeKind key = operand.type().kind();
        TypeKind given = values.kind();
        boolean whole = given.isInteger() || (given == TypeKind.NUMERIC && values.scale() == 0);
        boolean rounds =
                key == TypeKind.DATE || (key.isInteger() && !whole) || (key.isBinaryFloat() && given != TypeKind.REAL);
        if (rounds && key != given && operand instanceof Symbol column && indexed.contains(column)) {
            throw refuse("an indexed " + operand.type().name() + " IN a subquery of type " + values.name()
                    + ", for which H2 may repeat rows");
        }
    }

    /** H2 may add DISTINCT to the operands when it runs a set operation, and the text of an expression is its label. */
    static void checkLabel(Expression unnamed) {
        if (SET_OPERATION.matcher(unnamed.toString()).find()) {
            throw refuse("a set operation in a result column without an alias, which H2 relabels");
        }
    }

    /** H2 prints an empty CHAR with a length of 1, and so reads it back as a space. */
    static Scalar checkedConstant(Scalar value, BlockContext context) {
        if (context.reparsedByH2()
                && value instanceof Literal literal
                && literal.type().kind() == TypeKind.CHAR
                && "".equals(literal.value())) {
            throw refuse("an empty CHAR constant in a derived table or view, which H2 turns into a space");
        }
        return value;
    }

    /** For such an order H2 may swap an index on the first column for the table, and take the values for row keys. */
    static void checkConstantOrder(Plan from) {
        for (ScanNode scan : Plans.find(from, ScanNode.class)) {
            if (scan.table().indexes().stream()
                    .anyMatch(index -> !index.rowKey() && index.columns().get(0) == 0)) {
                throw refuse("ORDER BY nothing but constants, for which H2 may lose rows");
            }
        }
    }

    /**
     * H2 turns {@code a = x OR a = y} into an IN list, which converts mixed types, CHAR above all, in another way
     * than the comparisons do. Before that it pulls out a condition that two arms share.
     */
    static void checkOredEqualities(List<Scalar> terms) {
        List<List<Scalar>> arms = terms.stream()
                .flatMap(term -> term instanceof Call call && call.is(Operation.OR)
                        ? call.arguments().stream()
                        : Stream.of(term))
                .map(Predicates::conjuncts)
                .toList();
        Map<Scalar, Integer> occurrences = new HashMap<>();
        arms.forEach(arm -> arm.forEach(conjunct -> occurrences.merge(conjunct, 1, Integer::sum)));
        List<Call> tests = new ArrayList<>();
        for (List<Scalar> arm : arms) {
            List<Scalar> own = Lists.filter(arm, conjunct -> occurrences.getOrDefault(conjunct, 0) == 1);
            for (Scalar conjunct : own.size() <= 1 ? arm : List.<Scalar>of()) {
                Scalar written =
                        conjunct instanceof Call not && not.is(Operation.NOT) && comparesComposites(not.argument(0))
                                ? not.argument(0)
                                : conjunct;
                if (written instanceof Call test && (isMembershipTest(test) || comparesComposites(test))) {
                    tests.add(test);
                }
            }
        }
        checkMergedTests(tests);
    }

    /** Without an order all rows are peers. For a function such as FIRST_VALUE, H2 takes those with an equal argument. */
    static void checkFrameWithoutOrder(WindowFrame frame, boolean ofAggregate) {
        if (frame.exclusion() != WindowFrame.Exclusion.NO_OTHERS) {
            throw refuse("EXCLUDE in a window without an order, which H2 may ignore");
        }
        boolean endsAtPeers = frame.unit() != WindowFrame.Unit.ROWS
                && !(frame.start().unbounded() && frame.end().unbounded());
        if (endsAtPeers && !ofAggregate) {
            throw refuse("a RANGE or GROUPS frame without an order, where H2 takes other rows for peers");
        }
    }

    /** H2 splices the inner call's arguments into the outer one's, separator and all. */
    static void checkNestedSeparators(List<Scalar> arguments) {
        if (arguments.stream()
                .anyMatch(argument -> argument instanceof Call call
                        && call.is(Operation.OTHER)
                        && call.template().fragments().get(0).equals("CONCAT_WS("))) {
            throw refuse("CONCAT_WS as an argument of CONCAT_WS, whose separator H2 may take for a value");
        }
    }

    /** Under a NOT, H2 makes an IN list even of a repeated test, which is gone by the time that NOT is bound. */
    static void checkRepeatedInequalities(List<Scalar> terms) {
        List<Scalar> tests = Lists.filter(
                terms.stream()
                        .flatMap(term -> Predicates.conjuncts(term).stream())
                        .toList(),
                conjunct -> conjunct instanceof Call call
                        && call.is(Operation.NOT_EQUAL)
                        && call.argument(0).type().kind() == TypeKind.CHAR);
        if (Lists.distinct(tests).size() < tests.size()) {
            checkOredEqualities(Lists.map(tests, Predicates::not));
        }
    }

    private static void checkMergedTests(List<Call> tests) {
        Map<Symbol, Integer> equalities = new HashMap<>();
        tests.forEach(test -> Scalars.symbols(test).forEach(symbol -> equalities.merge(symbol, 1, Integer::sum)));
        for (Call test : tests) {
            boolean irregular = !(test.comparesDirectly() || comparesWithText(test))
                    || test.argument(0).type().kind() == TypeKind.CHAR
                    || comparesComposites(test);
            if (irregular
                    && Scalars.symbols(test).stream().anyMatch(symbol -> equalities.getOrDefault(symbol, 0) > 1)) {
                throw refuse("ORed equalities on CHAR, arrays or mixed types, which H2 treats as an IN list");
            }
        }
    }

    /** For these types, H2 converts given text in the same way in a list as in a comparison. */
    private static boolean comparesWithText(Call test) {
        return Set.of("VARCHAR_IGNORECASE", "UUID", "ENUM")
                        .contains(test.argument(0).type().name())
                && test.arguments().stream()
                        .skip(1)
                        .allMatch(
                                item -> Scalars.isConstant(item) && item.type().kind() == TypeKind.VARCHAR);
    }

    private static boolean isMembershipTest(Call call) {
        return call.is(Operation.EQUAL)
                || call.is(Operation.IN)
                || call.is(Operation.LIKE)
                || (call.is(Operation.OTHER) && call.template().fragments().contains(" IN ("));
    }

    private static boolean comparesComposites(Scalar test) {
        return test instanceof Call call
                && call.is(Operation.OTHER)
                && call.arguments().size() > 1
                && call.argument(0).type().isComposite()
                && Set.of(" = ", " <> ", " IN (")
                        .contains(call.template().fragments().get(1));
    }
}
