package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.HintScope;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ValuesNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.PlainSelect;
import org.jspecify.annotations.Nullable;

/**
 * Binds a FROM clause. JSqlParser lists joins flat; they are nested again by H2's grammar, in which a comma binds
 * loosest and the right side of a join extends to the first ON.
 */
final class FromBinder {
    private final BlockContext context;
    private final List<FromTable> sources = new ArrayList<>();
    private final Map<String, Plan> tablesByAlias = new LinkedHashMap<>();
    private final List<Expression> lateConditions = new ArrayList<>();

    /** The join tree before its conditions are bound, which has to wait until all tables are known. */
    private sealed interface Tree {}

    private record Leaf(Plan plan, FromTable source) implements Tree {}

    private record Branch(
            JoinKind kind, Tree left, Tree right, @Nullable Expression on, List<Scalar> using) implements Tree {}

    /** An ON or USING clause. */
    private record Specification(@Nullable Expression on, List<Column> using) {}

    /** @param lateConditions ON conditions of inner joins that must be tested with the WHERE clause */
    record Result(Plan plan, Scope scope, List<Expression> lateConditions) {}

    FromBinder(BlockContext context) {
        this.context = context;
    }

    Result bind(PlainSelect select) {
        if (select.getFromItem() == null) {
            return new Result(ValuesNode.SINGLE_ROW, new Scope(List.of(), Map.of(), context.outer()), List.of());
        }
        Tree tree = list(select.getFromItem(), select.getJoins());
        if (select.getOracleHint() != null) {
            context.binder()
                    .addHints(new HintScope(
                            context.name(select.getOracleHint().getValue().strip()), tablesByAlias));
        }
        Scope scope = new Scope(sources, Map.of(), context.outer());
        return new Result(plan(tree, scope, false), scope, lateConditions);
    }

    private Tree list(FromItem first, @Nullable List<Join> joins) {
        Deque<Object> rest = new ArrayDeque<>();
        for (Join join : joins == null ? List.<Join>of() : joins) {
            rest.add(join);
            if (!join.getOnExpressions().isEmpty() && !join.getUsingColumns().isEmpty()) {
                throw refuse("nested joins with both ON and USING");
            }
            join.getOnExpressions().forEach(on -> rest.add(new Specification(on, List.of())));
            if (!join.getUsingColumns().isEmpty()) {
                rest.add(new Specification(null, join.getUsingColumns()));
            }
        }
        Tree tree = reference(first, rest);
        while (rest.poll() instanceof Join comma) {
            tree = new Branch(JoinKind.INNER, tree, reference(comma.getFromItem(), rest), null, List.of());
            if (rest.peek() instanceof Specification) {
                throw refuse("an ON clause without a join");
            }
        }
        return tree;
    }

    private Tree reference(FromItem first, Deque<Object> rest) {
        Tree tree = primary(first);
        while (rest.peek() instanceof Join join && !join.isSimple()) {
            rest.remove();
            if (join.isCross() || join.isNatural()) {
                Tree right = primary(join.getFromItem());
                List<Scalar> using = join.isNatural() ? using(tree, right, commonNames(tree, right), false) : List.of();
                tree = new Branch(JoinKind.INNER, tree, right, null, using);
            } else {
                tree = qualifiedJoin(tree, join, rest);
            }
        }
        return tree;
    }

    private Tree qualifiedJoin(Tree left, Join join, Deque<Object> rest) {
        Tree right = reference(join.getFromItem(), rest);
        Expression on = null;
        List<Scalar> using = List.of();
        if (rest.peek() instanceof Specification specification) {
            rest.remove();
            on = specification.on();
            if (on == null) {
                List<String> names = Lists.map(specification.using(), column -> context.name(column.getColumnName()));
                using = using(left, right, names, join.isRight());
            }
        }
        if (join.isRight()) {
            return new Branch(JoinKind.LEFT, right, left, on, using);
        }
        return new Branch(join.isLeft() ? JoinKind.LEFT : JoinKind.INNER, left, right, on, using);
    }

    private Tree primary(FromItem item) {
        if (item instanceof ParenthesedFromItem nested && nested.getAlias() == null) {
            return list(nested.getFromItem(), nested.getJoins());
        }
        TableBinder.Result table = new TableBinder(context).bind(item);
        sources.add(table.source());
        table.source().alias().ifPresent(alias -> tablesByAlias.put(alias, table.plan()));
        return new Leaf(table.plan(), table.source());
    }

    private static List<String> commonNames(Tree left, Tree right) {
        if (!(left instanceof Leaf first) || !(right instanceof Leaf second)) {
            throw refuse("NATURAL JOIN of more than two tables");
        }
        List<String> names = new ArrayList<>();
        for (Field field : first.source().fields()) {
            if (field.name() == null) {
                throw refuse("NATURAL JOIN with an unnamed column");
            }
            second.source().field(field.name()).ifPresent(match -> names.add(field.name()));
        }
        return names;
    }

    /** H2 looks for USING columns in the leading table of each side only. */
    private List<Scalar> using(Tree left, Tree right, List<String> names, boolean rightJoin) {
        FromTable first = leadingSource(left);
        FromTable second = leadingSource(right);
        List<Scalar> equalities = new ArrayList<>();
        for (String name : names) {
            Field own = first.field(name).orElseThrow(() -> refuse("USING over nested joins"));
            Field others = second.field(name).orElseThrow(() -> refuse("USING over nested joins"));
            if (rightJoin
                    && !(own.symbol().type().kind().isInteger()
                            && others.symbol().type().kind().isInteger())) {
                throw refuse("RIGHT JOIN with USING on other than integers");
            }
            first.share(own, second, others, rightJoin);
            equalities.add(context.calls()
                    .compare(
                            Operation.EQUAL,
                            QueryUseOptimizerChecker.readable(own.symbol()),
                            QueryUseOptimizerChecker.readable(others.symbol())));
        }
        return equalities;
    }

    private static FromTable leadingSource(Tree tree) {
        return tree instanceof Branch branch ? leadingSource(branch.left()) : ((Leaf) tree).source();
    }

    /** @param padded whether an outer join above may replace this tree's rows with NULLs */
    private Plan plan(Tree tree, Scope scope, boolean padded) {
        if (!(tree instanceof Branch branch)) {
            return ((Leaf) tree).plan();
        }
        Plan left = plan(branch.left(), scope, padded);
        Plan right = plan(branch.right(), scope, padded || branch.kind() == JoinKind.LEFT);
        if (branch.on() == null) {
            return new JoinNode(branch.kind(), left, right, Predicates.and(branch.using()));
        }
        ScalarBinder binder = new ScalarBinder(context, scope);
        Scalar condition = binder.bindCondition(branch.on());
        List<ApplyNode> subqueries = binder.takeSubqueries();
        context.binder().defects().noteUnsaved(H2Defects.read(List.of(condition), subqueries), scope);
        Set<Symbol> elsewhere = new HashSet<>();
        sources.forEach(source -> source.fields().forEach(field -> elsewhere.add(field.symbol())));
        Lists.concat(left.outputs(), right.outputs()).forEach(elsewhere::remove);
        boolean readsElsewhere = Scalars.readsAny(condition, elsewhere)
                || subqueries.stream().anyMatch(apply -> !Collections.disjoint(Plans.freeSymbols(apply), elsewhere));
        if (readsElsewhere && (padded || branch.kind() == JoinKind.LEFT)) {
            throw refuse("an outer join whose ON clause names a table outside it");
        }
        if (readsElsewhere) {
            lateConditions.add(branch.on());
            return new JoinNode(JoinKind.INNER, left, right, Literal.TRUE);
        }
        return join(branch.kind(), left, right, condition, subqueries);
    }

    private static Plan join(JoinKind kind, Plan left, Plan right, Scalar condition, List<ApplyNode> subqueries) {
        if (kind == JoinKind.INNER && !subqueries.isEmpty()) {
            Plan pairs = new JoinNode(kind, left, right, Literal.TRUE);
            for (ApplyNode apply : subqueries) {
                pairs = apply.withInput(pairs);
            }
            return new FilterNode(pairs, condition);
        }
        Plan preserved = left;
        Plan optional = right;
        for (ApplyNode apply : subqueries) {
            Set<Symbol> read = Plans.freeSymbols(apply);
            if (Collections.disjoint(read, optional.outputs())) {
                preserved = apply.withInput(preserved);
            } else if (Collections.disjoint(read, preserved.outputs())) {
                optional = apply.withInput(optional);
            } else {
                throw refuse("a subquery in an outer join's ON clause that reads both sides");
            }
        }
        return new JoinNode(kind, preserved, optional, condition);
    }
}
