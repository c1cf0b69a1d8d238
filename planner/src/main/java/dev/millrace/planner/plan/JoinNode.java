package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the rows of two inputs for which the condition is true.
 *
 * @param mark the added column of a MARK join; null for the other kinds
 */
public record JoinNode(
        JoinKind kind,
        Plan left,
        Plan right,
        Scalar condition,
        @Nullable Symbol mark,
        JoinMethod method) implements Plan {
    public JoinNode(JoinKind kind, Plan left, Plan right, Scalar condition) {
        this(kind, left, right, condition, null, JoinMethod.BUILD_RIGHT);
    }

    public static JoinNode marking(Plan left, Plan right, Scalar condition, Symbol mark) {
        return new JoinNode(JoinKind.MARK, left, right, condition, mark, JoinMethod.BUILD_RIGHT);
    }

    /** The rows of a plan if another has any, and else none. */
    public static JoinNode gate(Plan plan, Plan other) {
        return new JoinNode(JoinKind.SEMI, plan, new LimitNode(other, 0, 1), Literal.TRUE);
    }

    /** Whether it only asks if the right input has a row. That input runs first, and without a row the left never does. */
    public boolean isGate() {
        return kind == JoinKind.SEMI && condition.equals(Literal.TRUE);
    }

    public List<Scalar> conjuncts() {
        return Predicates.conjuncts(condition);
    }

    public Plan build() {
        return method.buildsLeft() ? left : right;
    }

    public Plan probe() {
        return method.buildsLeft() ? right : left;
    }

    /** Whether H2 computes the probe side, for each key of the build side. */
    public boolean looksUp() {
        Plan probe = probe() instanceof ExchangeNode exchange ? exchange.input() : probe();
        return probe instanceof H2QueryNode query && query.lookUp().isPresent();
    }

    public boolean dropsUnmatchedProbeRows() {
        return method.buildsLeft() || kind.dropsUnmatchedLeft();
    }

    public boolean dropsUnmatchedBuildRows() {
        return !method.buildsLeft() || kind.dropsUnmatchedLeft();
    }

    /** The keys in which NULL matches nothing, each with its probe side on the left. */
    public List<JoinKey> probeAndBuildKeys() {
        return Lists.filter(
                JoinCondition.of(conjuncts(), Set.copyOf(build().outputs())).keys(), key -> !key.nullSafe());
    }

    public JoinNode withSides(Plan newProbe, Plan newBuild) {
        return method.buildsLeft() ? with(newBuild, newProbe, condition) : with(newProbe, newBuild, condition);
    }

    public JoinNode with(Plan newLeft, Plan newRight, Scalar newCondition) {
        return new JoinNode(kind, newLeft, newRight, newCondition, mark, method);
    }

    public JoinNode withMethod(JoinMethod newMethod) {
        return new JoinNode(kind, left, right, condition, mark, newMethod);
    }

    @Override
    public List<Symbol> outputs() {
        List<Symbol> outputs = new ArrayList<>();
        addOutputs(this, outputs);
        return Collections.unmodifiableList(outputs);
    }

    /** Into one list, since a list for each join below would take quadratic time. */
    private static void addOutputs(Plan plan, List<Symbol> outputs) {
        if (!(plan instanceof JoinNode join)) {
            outputs.addAll(plan.outputs());
            return;
        }
        addOutputs(join.left, outputs);
        if (join.mark != null) {
            outputs.add(join.mark);
        } else if (join.kind.outputsRight()) {
            addOutputs(join.right, outputs);
        }
    }

    @Override
    public List<Plan> inputs() {
        return List.of(left, right);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return with(inputs.get(0), inputs.get(1), condition);
    }

    @Override
    public List<Scalar> expressions() {
        return List.of(condition);
    }

    @Override
    public Plan renamed(Renaming renaming) {
        Symbol newMark = mark == null ? null : renaming.symbol(mark);
        return new JoinNode(kind, left, right, renaming.scalar(condition), newMark, method);
    }
}
