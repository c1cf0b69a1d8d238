package dev.millrace.planner.template;

import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Slot;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Renaming;
import dev.millrace.planner.rewrite.ExpressionSimplifier;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rule.SimplifyExpressions;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes the constants out of a bound plan. NULL, TRUE and FALSE stay, since they decide much of what a plan does. */
final class Constants {
    private final ExpressionSimplifier simplifier;
    private final boolean folds;
    private final List<Slot> slots = new ArrayList<>();
    private final List<Form> forms = new ArrayList<>();

    /**
     * All that a plan may assume about a constant.
     *
     * @param parameter its number, or 0 for a literal
     * @param sizeClass grows with the logarithm of a list's length
     * @param openStart whether it is a pattern that no index helps with
     */
    public record Form(Set<SqlType> types, int parameter, boolean isNull, int sizeClass, boolean openStart) {}

    Constants(RewriteContext context) {
        this.simplifier = new ExpressionSimplifier(context);
        this.folds = context.isEnabled(SimplifyExpressions.class.getSimpleName());
    }

    /** The operator with a slot of its own for each constant, numbered in the order of the calls. */
    Plan extract(Plan node) {
        return mapScalars(node, scalar -> extract(folded(scalar), null));
    }

    List<Slot> slots() {
        return slots;
    }

    List<Form> forms() {
        return forms;
    }

    /** The operator with each of its expressions transformed, if it has any but columns. */
    static Plan mapScalars(Plan node, UnaryOperator<Scalar> transform) {
        if (!computes(node)) {
            return node;
        }
        return node.renamed(new Renaming() {
            @Override
            public Symbol symbol(Symbol original) {
                return original;
            }

            @Override
            public List<Symbol> symbols(List<Symbol> originals) {
                return originals;
            }

            @Override
            public Scalar scalar(Scalar original) {
                return original instanceof Symbol ? original : transform.apply(original);
            }
        });
    }

    private static boolean computes(Plan node) {
        for (Scalar expression : node.expressions()) {
            if (!(expression instanceof Symbol)) {
                return true;
            }
        }
        return false;
    }

    /** Calls on parameters are computed now, as no rewriter could once the parameters are slots. */
    private Scalar folded(Scalar scalar) {
        return folds
                ? Scalars.rewrite(
                        scalar,
                        part -> part instanceof Call call
                                        && call.arguments().stream().allMatch(Constants::isConstant)
                                ? simplifier.simplify(call)
                                : part)
                : scalar;
    }

    private Scalar extract(Scalar scalar, @Nullable Call user) {
        if (!(scalar instanceof Call call)) {
            return scalar instanceof BoundParameter || isPlainLiteral(scalar) ? slot(List.of(scalar), user) : scalar;
        }
        if (call.is(Operation.IN)) {
            List<Scalar> items = call.arguments().subList(1, call.arguments().size());
            if (items.stream().allMatch(Constants::isPlainLiteral)) {
                return call.withArguments(List.of(extract(call.argument(0), call), slot(items, call)));
            }
        }
        List<Scalar> arguments = Lists.map(call.arguments(), argument -> extract(argument, call));
        return Lists.sameElements(arguments, call.arguments()) ? call : call.withArguments(arguments);
    }

    private Slot slot(List<Scalar> constants, @Nullable Call user) {
        Scalar first = constants.get(0);
        Object value = (first instanceof BoundParameter parameter ? parameter.bound() : (Literal) first).value();
        boolean isPattern = user != null && user.is(Operation.LIKE);
        forms.add(new Form(
                Set.copyOf(Lists.map(constants, constant -> assumedType(constant.type(), user))),
                first instanceof BoundParameter parameter ? parameter.number() : 0,
                value == null,
                (Integer.SIZE - Integer.numberOfLeadingZeros(constants.size())) / 2,
                isPattern && value instanceof String text && (text.startsWith("%") || text.startsWith("_"))));
        Slot slot = new Slot(slots.size(), constants);
        slots.add(slot);
        return slot;
    }

    /** No rewriter derives a type from an operand of a test, or of a call that it does not know, so any length will do. */
    private static SqlType assumedType(SqlType type, @Nullable Call user) {
        boolean anyLength = user != null
                && (user.type().kind() == TypeKind.BOOLEAN || user.is(Operation.OTHER))
                && (type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.NUMERIC);
        return anyLength ? SqlType.of(type.kind(), 0, 0) : type;
    }

    static boolean isConstant(Scalar scalar) {
        return scalar instanceof Literal || scalar instanceof BoundParameter;
    }

    private static boolean isPlainLiteral(Scalar scalar) {
        return scalar instanceof Literal literal
                && literal.value() != null
                && literal.type().kind() != TypeKind.BOOLEAN;
    }
}
