package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds hash keys for a join on an OR or an IN list, one set for each arm. In {@code g.subject IN (f.id, f.name, '*')},
 * the first two arms are equalities. The last tests one side alone, so its key pairs the outcome of that test with TRUE.
 */
final class DisjunctiveKeys {
    /** Each arm costs a hash table, and a look at it for every pair. */
    private static final int MAX_ARMS = 32;

    private DisjunctiveKeys() {}

    /** Each set includes the condition's own keys. None unless they leave fewer candidates than those keys alone. */
    static List<List<JoinKey>> of(JoinCondition condition, Set<Symbol> build) {
        List<List<JoinKey>> best = List.of();
        for (Scalar conjunct : condition.residual()) {
            List<Scalar> arms = arms(conjunct);
            if (arms.size() < 2 || arms.size() > MAX_ARMS) {
                continue;
            }
            List<JoinCondition> split = Lists.map(arms, arm -> JoinCondition.of(Predicates.conjuncts(arm), build));
            long keyed = split.stream().filter(arm -> !arm.keys().isEmpty()).count();
            if (keyed == arms.size()) {
                return Lists.distinct(Lists.map(split, arm -> Lists.union(condition.keys(), arm.keys())));
            }
            if (keyed > 0 && condition.keys().isEmpty() && best.isEmpty()) {
                List<List<JoinKey>> sets = Lists.distinct(Lists.map(
                        split, arm -> arm.keys().isEmpty() ? oneSidedTests(arm.residual(), build) : arm.keys()));
                best = sets.contains(List.<JoinKey>of()) ? best : sets;
            }
        }
        return best;
    }

    private static List<Scalar> arms(Scalar condition) {
        List<Scalar> arms = new ArrayList<>();
        for (Scalar arm : Predicates.disjuncts(condition)) {
            if (arm instanceof Call in && in.is(Operation.IN)) {
                Scalar operand = in.argument(0);
                List<Scalar> items = in.arguments().subList(1, in.arguments().size());
                List<Scalar> constants = Lists.filter(items, Scalars::isConstant);
                Lists.filter(items, item -> !Scalars.isConstant(item))
                        .forEach(item -> arms.add(Predicates.equal(operand, item)));
                if (!constants.isEmpty()) {
                    arms.add(in.withArguments(Lists.concat(List.of(operand), constants)));
                }
            } else {
                arms.add(arm);
            }
        }
        return arms;
    }

    private static List<JoinKey> oneSidedTests(List<Scalar> conjuncts, Set<Symbol> build) {
        List<Scalar> onProbe = Lists.filter(conjuncts, test -> !Scalars.readsAny(test, build));
        List<Scalar> onBuild =
                Lists.filter(conjuncts, test -> !onProbe.contains(test) && Scalars.readsOnly(test, build));
        List<JoinKey> keys = new ArrayList<>();
        if (!onProbe.isEmpty()) {
            keys.add(new JoinKey(Predicates.and(onProbe), Literal.TRUE, false));
        }
        if (!onBuild.isEmpty()) {
            keys.add(new JoinKey(Literal.TRUE, Predicates.and(onBuild), false));
        }
        return keys;
    }
}
