package dev.millrace.planner.ast;

import dev.millrace.planner.expression.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A logical operator, a comparison or another predicate. */
public sealed interface Condition extends Expression {
    @Override
    default boolean isOperator() {
        return true;
    }

    /** A run of AND, or of OR. */
    record Connective(Operation operation, List<Expression> terms) implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.separated(" " + operation.sql() + " ", terms);
        }
    }

    /** The prefix. The NOT of {@code a NOT IN (..)} is part of that predicate. */
    record Not(Expression operand) implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.text("NOT ").node(operand);
        }
    }

    /** One of the six operators that yield NULL for a NULL operand. */
    record Comparison(Operation operation, Expression left, Expression right) implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.node(left).text(" " + operation.sql() + " ").node(right);
        }
    }

    /** {@code a IS [NOT] DISTINCT FROM b}. */
    record IsDistinct(Expression left, boolean negated, Expression right) implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.node(left)
                    .text(" IS")
                    .textIf(negated, " NOT")
                    .text(" DISTINCT FROM ")
                    .node(right);
        }
    }

    /** A comparison with ANY or ALL of a query's rows. */
    record Quantified(Operation operation, Expression left, boolean all, Query query) implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.node(left).text(" " + operation.sql() + (all ? " ALL" : " ANY")).enclosed(query);
        }
    }

    /** A comparison with ANY or ALL of an array's elements. */
    record QuantifiedArray(Operation operation, Expression left, boolean all, Expression array) implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.node(left).text(" " + operation.sql() + (all ? " ALL" : " ANY")).enclosed(array);
        }
    }

    /** {@code a [NOT] IN (b, c)}. */
    record InList(Expression left, boolean negated, List<Expression> items) implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.node(left).textIf(negated, " NOT").text(" IN (").list(items).text(")");
        }
    }

    /** {@code a [NOT] IN (SELECT ..)}. */
    record InQuery(Expression left, boolean negated, Query query) implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.node(left).textIf(negated, " NOT").text(" IN ").enclosed(query);
        }
    }

    /** {@code a [NOT] BETWEEN [SYMMETRIC] b AND c}. */
    record Between(Expression value, boolean negated, boolean symmetric, Expression low, Expression high)
            implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.node(value).textIf(negated, " NOT").text(" BETWEEN ").textIf(symmetric, "SYMMETRIC ");
            out.node(low).text(" AND ").node(high);
        }
    }

    /** A test against a pattern. */
    record Like(
            Expression value,
            boolean negated,
            Kind kind,
            Expression pattern,
            @Nullable Expression escape) implements Condition {
        /** The keyword. */
        public enum Kind {
            LIKE,
            ILIKE,
            REGEXP
        }

        @Override
        public void writeTo(NodeWriter out) {
            out.node(value)
                    .textIf(negated, " NOT")
                    .clause(" " + kind + " ", pattern)
                    .clause(" ESCAPE ", escape);
        }
    }

    /** {@code a IS [NOT] NULL}. */
    record IsNull(Expression value, boolean negated) implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.node(value).text(" IS").textIf(negated, " NOT").text(" NULL");
        }
    }

    /** IS TRUE or IS FALSE. */
    record IsTruth(Expression value, boolean negated, boolean truth) implements Condition {
        @Override
        public void writeTo(NodeWriter out) {
            out.node(value).text(" IS").textIf(negated, " NOT").text(truth ? " TRUE" : " FALSE");
        }
    }
}
