package dev.millrace.planner.memo;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.GroupReference;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.property.JoinGraph;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A logical operator whose inputs are groups. Two are equal if they have the same operator over the same groups,
 * whichever way round an inner join and its equalities are written.
 */
final class GroupExpression {
    private final Plan operator;
    private List<Group> inputs;
    private @Nullable Group group;
    private @Nullable TransformationRule madeBy;
    private JoinCluster.@Nullable Subset subset;
    /** The rule mask: a bit of {@link Rules} for each rule that is still to be applied. */
    private long pendingRules;

    /** @param operator one node, or a filter over a join, with a {@link GroupReference} for each input */
    GroupExpression(Plan operator, List<Group> inputs) {
        this.operator = operator;
        this.inputs = inputs;
    }

    /** The operators with the next of the plans in the place of each {@link GroupReference}. */
    static Plan fill(Plan operator, Iterator<? extends Plan> plans) {
        if (operator instanceof GroupReference) {
            return plans.next();
        }
        List<Plan> filled = new ArrayList<>();
        for (Plan input : operator.inputs()) {
            filled.add(fill(input, plans));
        }
        return Plans.replaceInputs(operator, List.copyOf(filled));
    }

    Group group() {
        return requireNonNull(group);
    }

    Plan operator() {
        return operator;
    }

    /** What patterns match. */
    Class<? extends Plan> kind() {
        return core().getClass();
    }

    /** The join of an expression of that kind. */
    JoinNode join() {
        return (JoinNode) core();
    }

    /** The operator of a join expression, with another form of its join. */
    Plan withJoin(JoinNode replacement) {
        return operator instanceof FilterNode filter ? filter.withInput(replacement) : replacement;
    }

    List<Group> inputs() {
        return inputs;
    }

    Group input(int index) {
        return inputs.get(index);
    }

    Plan over(List<? extends Plan> plans) {
        return fill(operator, plans.iterator());
    }

    /** The operator over the plans that stand for its inputs. */
    Plan plan() {
        return isFirst() ? group().plan() : over(Lists.map(inputs, Group::plan));
    }

    /** Whether its group began with it. A rule for whole groups matches only that expression. */
    @SuppressWarnings("ReferenceEquality")
    boolean isFirst() {
        return group().logical().get(0) == this;
    }

    @Nullable
    TransformationRule madeBy() {
        return madeBy;
    }

    void setMadeBy(@Nullable TransformationRule rule) {
        madeBy = rule;
    }

    /** For a join, the inputs of its cluster that it joins. */
    JoinCluster.Subset subset() {
        return requireNonNull(subset);
    }

    void setSubset(JoinCluster.Subset joined) {
        subset = joined;
    }

    long pendingRules() {
        return pendingRules;
    }

    void setPendingRules(long mask) {
        pendingRules = mask;
    }

    /** Keeps a rule away, because it would only repeat work or must not have its say. */
    void mask(Class<? extends MemoRule> rule) {
        pendingRules &= ~Rules.bit(rule);
    }

    void moveTo(Group owner) {
        group = owner;
        owner.logical().add(this);
    }

    /** Follows a merge of one of its inputs, which changes its hash code. */
    void updateInputs() {
        inputs = Lists.map(inputs, Group::current);
    }

    @Override
    public boolean equals(Object object) {
        if (!(object instanceof GroupExpression other) || operator.getClass() != other.operator.getClass()) {
            return false;
        }
        if (kind() == JoinNode.class && other.kind() == JoinNode.class) {
            return isSameJoin(other);
        }
        // A leaf is known by its columns. Two without any are kept apart, so that each is a node of its own in the
        // plan.
        boolean anonymous = inputs.isEmpty() && operator.outputs().isEmpty();
        return inputs.equals(other.inputs)
                && !anonymous
                && (inputs.isEmpty() ? operator : over(other.operator.inputs())).equals(other.operator);
    }

    /** Cheap rather than thorough: few operators of one kind have the same inputs. */
    @Override
    public int hashCode() {
        int hash = inputs.isEmpty() ? operator.outputs().hashCode() : 0;
        for (Group input : inputs) {
            int scattered = (input.id() + 1) * 0x9E3779B9;
            hash += scattered ^ (scattered >>> 15);
        }
        return 31 * hash + kind().getName().hashCode();
    }

    private Plan core() {
        return JoinGraph.isCluster(operator) && operator instanceof FilterNode filter ? filter.input() : operator;
    }

    private boolean isSameJoin(GroupExpression other) {
        JoinNode join = join();
        boolean commuted = join.kind() == JoinKind.INNER && other.inputs.equals(List.of(input(1), input(0)));
        return (commuted || inputs.equals(other.inputs))
                && join.kind() == other.join().kind()
                && Objects.equals(join.mark(), other.join().mark())
                && isSameCondition(join, other.join())
                && (!(operator instanceof FilterNode) || isSameCondition(operator, other.operator));
    }

    private static boolean isSameCondition(Plan first, Plan second) {
        return terms(first.expressions().get(0))
                .equals(terms(second.expressions().get(0)));
    }

    /** The conjuncts, with each equality of two columns as the set of those. */
    private static Set<Object> terms(Scalar condition) {
        Set<Object> terms = new HashSet<>();
        for (Scalar conjunct : Predicates.conjuncts(condition)) {
            terms.add(Predicates.isSymbolEquality(conjunct) ? Scalars.symbols(conjunct) : conjunct);
        }
        return terms;
    }
}
