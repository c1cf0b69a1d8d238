package dev.millrace.planner.quirks;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Query;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.planner.type.TypeKind;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** H2 prints a derived table, a CTE or a view, with the outer conditions added, and parses that text again. These checks find what does not survive it. */
public final class ReprintedQueries {
    private static final Set<Operation> CONNECTIVES = Set.of(Operation.AND, Operation.OR, Operation.NOT);

    private boolean hasLimitedSetOperation;
    private boolean hasQualify;
    private int unnamedTables;

    public void noteUnnamedTable() {
        unnamedTables++;
    }

    /** H2 makes up a name for each table without one, and so finds no two such keys equal. */
    public Scalar checkedGroupingKey(Supplier<Scalar> binding) {
        int before = unnamedTables;
        Scalar key = binding.get();
        if (unnamedTables != before) {
            throw refuse("a grouping key that reads a derived table without an alias, which H2 may reject");
        }
        return key;
    }

    /** H2 prints an empty CHAR with a length of 1, and so reads it back as a space. */
    public static void checkFolded(Scalar value) {
        if (value instanceof Literal literal && literal.type().kind() == TypeKind.CHAR && "".equals(literal.value())) {
            throw refuse("an empty CHAR constant in a derived table or view, which H2 turns into a space");
        }
    }

    /** H2 prints such an EXISTS without parentheses, and may not come to fail on that text until it runs the CTE. */
    public static void checkExistsIsNoOperand(Plan body) {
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

    /** Notes a set operation with a row limit in such a text. */
    public void noteLimitedSetOperation() {
        hasLimitedSetOperation = true;
    }

    /** Notes a block with QUALIFY in such a text. */
    public void noteQualify() {
        hasQualify = true;
    }

    /**
     * Checks a block once its tables are bound. H2 pushes conditions below the limit of a set operation, and puts them in
     * the place of a QUALIFY clause.
     */
    public void checkConditions(Query.Select select, Plan from) {
        if (select.where() == null && !(from instanceof JoinNode || from instanceof FilterNode)) {
            return;
        }
        if (hasQualify) {
            throw refuse(
                    ReasonCode.NESTED_QUALIFY,
                    "QUALIFY in a derived table or view, into which H2 pushes outer conditions too early");
        }
        if (hasLimitedSetOperation) {
            throw refuse("a limited set operation in a derived table or view, into which H2 pushes outer conditions");
        }
    }

    /** Checks a query in such a text, apart from those that it contains. */
    public static void checkQuery(Query query) {
        if (query instanceof Query.ExplicitTable) {
            // It is printed without the conditions, whose parameters then go astray.
            throw refuse("TABLE t in a derived table or view, for which H2 may lose rows");
        }
    }

    /** Checks a literal that is written in such a text. */
    public static void checkLiteral(Literal literal) {
        if (literal.type().kind() == TypeKind.DECFLOAT) {
            throw refuse("a literal with an exponent in a derived table, where H2 changes its precision");
        }
    }
}
