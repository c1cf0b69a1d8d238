package dev.millrace.executor.pipeline;

import dev.millrace.executor.evaluate.EvaluationContext;
import dev.millrace.executor.evaluate.ExpressionCompiler;
import dev.millrace.executor.hash.JoinTable;
import dev.millrace.executor.hash.KeyEncoder;
import dev.millrace.executor.hash.KeyFilter;
import dev.millrace.executor.join.PairFinder;
import dev.millrace.executor.join.SpanFinder;
import dev.millrace.executor.join.UnionFinder;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.sort.RowSorter;
import dev.millrace.executor.sort.SortColumn;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.RowSetBuilder;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.JoinAccess;
import dev.millrace.planner.plan.JoinKey;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The side of a join that is held in memory, with a table for each set of keys. */
final class BuildSide {
    private final JoinAccess access;
    private final List<Scalar> collected;
    private final RowSetBuilder builder;
    private final RowSet all;
    private final RowSet rows;
    private final List<JoinTable> tables = new ArrayList<>();
    private final ExecutionContext context;

    /**
     * @param layout the columns that the join passes on or tests
     * @param builder has the rows, with the {@link #values} for that layout
     */
    BuildSide(JoinNode join, JoinAccess access, List<Symbol> layout, RowSetBuilder builder, ExecutionContext context) {
        this.access = access;
        this.context = context;
        this.collected = values(layout, access);
        this.builder = builder;
        this.all = builder.build();
        int[] order = access.bounds().isEmpty()
                ? null
                : new RowSorter(all, List.of(boundOrder())).sort(all.size(), context.memory(), context.workers());
        for (List<JoinKey> keys : access.keySets()) {
            RowSet columns = all.project(keys.stream()
                    .mapToInt(key -> collected.indexOf(key.right()))
                    .toArray());
            List<KeyEncoder> encoders =
                    Lists.map(keys, key -> new KeyEncoder(commonType(key), context.host(), context.memory()));
            tables.add(new JoinTable(
                    columns, encoders, Lists.map(keys, JoinKey::nullSafe), order, context.memory(), context.chunks()));
        }
        boolean pads = join.kind() == JoinKind.LEFT && !join.method().buildsLeft();
        this.rows = (pads ? builder.buildWithNullRow() : all)
                .project(IntStream.range(0, layout.size()).toArray());
    }

    /** What it needs of each row. */
    static List<Scalar> values(List<Symbol> layout, JoinAccess access) {
        return Lists.union(layout, access.buildValues());
    }

    RowSet rows() {
        return rows;
    }

    /** The values of one of the keys. */
    Vector column(Scalar key) {
        return all.column(collected.indexOf(key));
    }

    /** The filter for one of the keys, if a table has it ready. */
    Optional<KeyFilter> readyFilter(Scalar key) {
        return ownTable(key, candidate -> true).flatMap(JoinTable::asFilter);
    }

    /** A table of one column, in which values of the type can be looked up. */
    JoinTable table(Scalar key, SqlType type) {
        return ownTable(key, candidate -> commonType(candidate).equals(type))
                .orElseGet(() -> new JoinTable(
                        all.project(new int[] {collected.indexOf(key)}),
                        List.of(new KeyEncoder(type, context.host(), context.memory())),
                        List.of(false),
                        null,
                        context.memory(),
                        context.chunks()));
    }

    /** The join's table that has no other key than this. */
    private Optional<JoinTable> ownTable(Scalar key, Predicate<JoinKey> suits) {
        return IntStream.range(0, tables.size())
                .filter(set -> {
                    List<JoinKey> keys = access.keySets().get(set);
                    return keys.size() == 1 && keys.get(0).right().equals(key) && suits.test(keys.get(0));
                })
                .mapToObj(tables::get)
                .findFirst();
    }

    private static SqlType commonType(JoinKey key) {
        return KeyEncoder.commonType(key.left().type(), key.right().type());
    }

    /** A finder for one thread. */
    PairFinder finder(List<Symbol> probeLayout, EvaluationContext own) {
        ExpressionCompiler compiler = new ExpressionCompiler(probeLayout, own);
        List<SpanFinder.Bound> bounds = Lists.map(
                access.bounds(),
                bound -> new SpanFinder.Bound(
                        column(bound.argument(0)),
                        boundOrder(),
                        bound.operation(),
                        compiler.compile(bound.argument(1))));
        List<SpanFinder> finders = new ArrayList<>();
        for (int set = 0; set < tables.size(); set++) {
            finders.add(new SpanFinder(
                    tables.get(set),
                    Lists.map(access.keySets().get(set), key -> compiler.compile(key.left())),
                    bounds,
                    own.memory()));
        }
        return finders.size() == 1 ? finders.get(0) : new UnionFinder(finders);
    }

    void release() {
        builder.release();
    }

    private SortColumn boundOrder() {
        Scalar value = access.bounds().get(0).argument(0);
        return new SortColumn(
                collected.indexOf(value),
                false,
                true,
                context.host().order(value.type()),
                value.type().kind());
    }
}
