package dev.millrace.planner.bind;

import static dev.millrace.planner.bind.QueryUseOptimizerChecker.refuse;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.CteScanNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.RecursiveNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.UnionOp;
import net.sf.jsqlparser.statement.select.WithItem;

/** Binds the items of a WITH clause. */
final class CteBinder {
    private static final Set<Operation> CONNECTIVES = Set.of(Operation.AND, Operation.OR, Operation.NOT);

    private CteBinder() {}

    /** The context with the query's CTEs in scope. */
    static BlockContext withCtes(Select select, BlockContext context) {
        BlockContext extended = context;
        List<WithItem<?>> items = select.getWithItemsList() == null ? List.of() : select.getWithItemsList();
        for (WithItem<?> item : items) {
            if (!(item.getParenthesedStatement() instanceof ParenthesedSelect body)) {
                throw refuse("a CTE that is not a query");
            }
            String name = context.name(item.getAliasName());
            List<String> columns = item.getWithItemList() == null
                    ? null
                    : Lists.map(item.getWithItemList(), column -> context.name(column.toString()));
            BlockContext inner = extended.forDerivedTable();
            if (items.get(0).isRecursive() && columns != null && mentions(body, item.getAliasName()) > 0) {
                extended = extended.withCte(name, recursive(name, item.getAliasName(), columns, body, inner));
            } else {
                BoundQuery query = new QueryBinder(inner).bind(body);
                checkExistsIsNoOperand(query.plan());
                extended = extended.withCte(
                        name,
                        context.binder()
                                .define(name, Cte.Kind.PLAIN, columns == null ? query : query.renamed(columns)));
            }
        }
        return extended;
    }

    /** H2 keeps one cursor over the previous round, so only a step that reads it once, directly, has a sure meaning. */
    private static Binder.Definition recursive(
            String name, String placeholder, List<String> columns, ParenthesedSelect body, BlockContext context) {
        if (!(body.getSelect() instanceof SetOperationList union)
                || union.getSelects().size() != 2
                || !(union.getOperation(0) instanceof UnionOp operation && operation.isAll())
                || !(unwrapped(union.getSelect(1)) instanceof PlainSelect step)
                || Stream.of(body, union, step).anyMatch(QueryBinder::hasClauses)
                || union.getWithItemsList() != null
                || mentions(union.getSelect(0), placeholder) > 0
                || directReads(step, placeholder) != 1) {
            throw refuse("this form of recursive CTE");
        }
        if (context.binder().catalog().find(null, name).isPresent()) {
            throw refuse("a recursive CTE with the name of a table");
        }
        BoundQuery anchor = new QueryBinder(context).bind(union.getSelect(0));
        Cte previous = new Cte(context.symbols().nextId(), name, Cte.Kind.PREVIOUS_ROUND);
        // H2 derives the column types from a first reading, in which the CTE's own columns are all VARCHAR.
        List<Symbol> guessed = Lists.map(columns, column -> context.symbols().create(column, SqlType.VARCHAR));
        List<Symbol> firstReading = bindStep(step, previous, guessed, context).symbols();
        List<Symbol> outputs = new ArrayList<>();
        for (int column = 0; column < columns.size(); column++) {
            SqlType type = context.calls()
                    .commonType(
                            anchor.symbols().get(column).type(),
                            firstReading.get(column).type());
            outputs.add(context.symbols().create(columns.get(column), type));
        }
        BoundQuery first = conformed(anchor, outputs, context);
        BoundQuery next = conformed(bindStep(step, previous, outputs, context), outputs, context);
        Plan plan = new RecursiveNode(
                previous, first.plan(), next.plan(), List.copyOf(outputs), List.of(first.symbols(), next.symbols()));
        checkExistsIsNoOperand(plan);
        return context.binder().define(name, Cte.Kind.RECURSIVE, asQuery(plan, outputs));
    }

    /** The query without parentheses that add nothing to it. H2 writes them around each branch in a view. */
    private static Select unwrapped(Select query) {
        return query instanceof ParenthesedSelect wrapper
                        && !QueryBinder.hasClauses(wrapper)
                        && wrapper.getWithItemsList() == null
                ? unwrapped(wrapper.getSelect())
                : query;
    }

    /** H2 prints such an EXISTS without parentheses, and may not come to fail on that text until it runs the CTE. */
    private static void checkExistsIsNoOperand(Plan body) {
        List<ApplyNode> subqueries = Plans.find(body, ApplyNode.class);
        List<Scalar> results =
                Lists.map(Lists.filter(subqueries, apply -> apply.kind() == ApplyNode.Kind.EXISTS), ApplyNode::result);
        Predicate<Scalar> misprinted = scalar -> scalar instanceof Call call
                && !Collections.disjoint(call.arguments(), results)
                && !CONNECTIVES.contains(call.operation())
                && call.template().isOperator();
        if (Plans.contains(
                body, node -> node.expressions().stream().anyMatch(value -> Scalars.contains(value, misprinted)))) {
            throw refuse("EXISTS as an operand in a CTE, which H2 rejects");
        }
    }

    private static BoundQuery bindStep(PlainSelect step, Cte previous, List<Symbol> columns, BlockContext context) {
        Binder.Definition self = new Binder.Definition(previous, asQuery(ValuesNode.empty(columns), columns));
        BoundQuery bound = new QueryBinder(context.withCte(previous.name(), self)).bind(step);
        if (Plans.find(bound.plan(), CteScanNode.class).stream()
                        .filter(scan -> scan.cte().equals(previous))
                        .count()
                != 1) {
            throw refuse("a recursive CTE that reads itself twice");
        }
        return bound;
    }

    /** H2 passes the values on without converting them, so they must be of the declared kinds already. */
    private static BoundQuery conformed(BoundQuery query, List<Symbol> outputs, BlockContext context) {
        for (int column = 0; column < outputs.size(); column++) {
            TypeKind own = query.symbols().get(column).type().kind();
            TypeKind declared = outputs.get(column).type().kind();
            if ((own != declared && own != TypeKind.NULL) || declared == TypeKind.CHAR || declared == TypeKind.OPAQUE) {
                throw refuse(
                        "a recursive CTE whose column " + outputs.get(column).name() + " changes its type");
            }
        }
        return new SetOperationBinder(context).converted(query, Lists.map(outputs, Symbol::type));
    }

    private static BoundQuery asQuery(Plan plan, List<Symbol> columns) {
        return new BoundQuery(plan, Lists.map(columns, column -> new Field(column.name(), column, true)));
    }

    /** In the normalized text every name is a placeholder between spaces or punctuation. */
    private static long mentions(Select query, String placeholder) {
        return Pattern.compile("(?i)(FROM|JOIN|,)[ (]+" + placeholder + "\\b(?!\\.)")
                .matcher(query.toString())
                .results()
                .count();
    }

    private static long directReads(PlainSelect step, String placeholder) {
        Stream<FromItem> joined = step.getJoins() == null
                ? Stream.empty()
                : step.getJoins().stream().map(Join::getFromItem);
        return Stream.concat(Stream.of(step.getFromItem()), joined)
                .filter(item -> item instanceof Table table && table.getName().equals(placeholder))
                .count();
    }
}
