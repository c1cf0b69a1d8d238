package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.UnionNode;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.select.IntersectOp;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperation;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.UnionOp;

/** Binds UNION, INTERSECT and EXCEPT. All but UNION ALL come out distinct and sorted, as in H2. */
final class SetOperationBinder {
    private final BlockContext context;

    SetOperationBinder(BlockContext context) {
        this.context = context;
    }

    /** JSqlParser's list is flat, but INTERSECT binds tighter than the other operators. */
    BoundQuery bind(SetOperationList list) {
        List<BoundQuery> terms = new ArrayList<>(List.of(operand(list.getSelect(0))));
        List<SetOperation> operations = new ArrayList<>();
        for (int index = 0; index < list.getOperations().size(); index++) {
            SetOperation operation = list.getOperation(index);
            BoundQuery right = operand(list.getSelect(index + 1));
            if (operation instanceof IntersectOp) {
                H2Defects.checkRightOfIntersect(list.getSelect(index + 1));
                terms.add(filtered(JoinKind.SEMI, terms.remove(terms.size() - 1), right));
            } else {
                operations.add(operation);
                terms.add(right);
            }
        }
        BoundQuery result = terms.get(0);
        int index = 0;
        while (index < operations.size()) {
            if (operations.get(index) instanceof UnionOp first) {
                List<SqlType> types = commonTypes(typesOf(result), terms.get(index + 1));
                List<BoundQuery> branches = new ArrayList<>(List.of(result));
                // Generated SQL can have hundreds of branches, which must not nest. A UNION absorbs the unions before
                // it.
                boolean all = first.isAll();
                while (index < operations.size()
                        && operations.get(index) instanceof UnionOp union
                        && (all || !union.isAll())
                        && (branches.size() == 1
                                || commonTypes(types, terms.get(index + 1)).equals(types))) {
                    all = union.isAll();
                    branches.add(terms.get(++index));
                }
                result = all
                        ? union(Lists.map(branches, branch -> converted(branch, types)))
                        : distinct(union(Lists.map(branches, branch -> asSet(branch, types))));
            } else {
                result = filtered(JoinKind.ANTI, result, terms.get(++index));
            }
        }
        return result;
    }

    private BoundQuery operand(Select select) {
        return context.binder().openTypes().typed(new QueryBinder(context).bind(select));
    }

    private BoundQuery union(List<BoundQuery> branches) {
        List<Field> fields = Lists.map(
                branches.get(0).fields(),
                field -> new Field(field.name(), context.symbols().copy(field.symbol()), true));
        return new BoundQuery(
                new UnionNode(
                        Lists.map(branches, BoundQuery::plan),
                        Lists.map(fields, Field::symbol),
                        Lists.map(branches, BoundQuery::symbols)),
                fields);
    }

    /** The distinct left rows that are (SEMI) or are not (ANTI) among the right ones. */
    private BoundQuery filtered(JoinKind kind, BoundQuery left, BoundQuery right) {
        List<SqlType> types = commonTypes(typesOf(left), right);
        // Of two equal values, H2's INTERSECT returns the right operand's.
        BoundQuery kept = asSet(kind == JoinKind.SEMI ? right.withNamesOf(left) : left, types);
        BoundQuery other = asSet(kind == JoinKind.SEMI ? left : right, types);
        List<Scalar> equalities = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            equalities.add(Predicates.notDistinct(
                    kept.symbols().get(index), other.symbols().get(index)));
        }
        return distinct(kept.withPlan(new JoinNode(kind, kept.plan(), other.plan(), Predicates.and(equalities))));
    }

    private static BoundQuery distinct(BoundQuery query) {
        Plan distinct = AggregateNode.distinct(query.plan(), query.symbols());
        return query.withPlan(SortNode.of(distinct, SortKey.ascending(query.symbols())));
    }

    private List<SqlType> commonTypes(List<SqlType> left, BoundQuery right) {
        List<SqlType> types = new ArrayList<>();
        for (int index = 0; index < left.size(); index++) {
            SqlType other = right.symbols().get(index).type();
            SqlType type = context.calls().commonType(left.get(index), other);
            QueryUseOptimizerChecker.checkType(type, "a set operation");
            boolean converts =
                    Stream.of(left.get(index), other).anyMatch(own -> own.kind() != TypeKind.NULL && !own.equals(type));
            if (type.isStructured() && converts) {
                throw refuse("a set operation on two " + type.name() + " types");
            }
            types.add(type);
        }
        return types;
    }

    private static List<SqlType> typesOf(BoundQuery query) {
        return Lists.map(query.symbols(), Symbol::type);
    }

    /** H2 drops the duplicates of an operand without a limit before it converts it, while padding does not count yet. */
    private BoundQuery asSet(BoundQuery operand, List<SqlType> types) {
        boolean paddingWillCount = IntStream.range(0, types.size())
                .anyMatch(index -> operand.symbols().get(index).type().kind() == TypeKind.CHAR
                        && types.get(index).kind() != TypeKind.CHAR);
        if (!paddingWillCount) {
            return converted(operand, types);
        }
        if (Plans.contains(operand.plan(), Plans::isLimit)) {
            throw refuse("a row limit within a set operation that converts CHAR values");
        }
        return converted(
                operand.withPlan(AggregateNode.distinct(operand.plan(), Lists.distinct(operand.symbols()))), types);
    }

    /** The query with a column of its own, of the given type, for each result column. */
    BoundQuery converted(BoundQuery query, List<SqlType> types) {
        Map<Symbol, Scalar> assignments = new LinkedHashMap<>();
        List<Field> fields = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            Field field = query.fields().get(index);
            Symbol output = context.symbols().create(field.symbol().name(), types.get(index));
            output.inheritNames(field.symbol());
            assignments.put(
                    output, context.calls().convert(QueryUseOptimizerChecker.readable(field.symbol()), output.type()));
            fields.add(new Field(field.name(), output, true));
        }
        return new BoundQuery(ProjectNode.of(query.plan(), assignments), fields);
    }
}
