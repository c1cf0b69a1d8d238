package dev.millrace.planner.memo;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.cost.EngineCosts;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.DynamicFilter;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinAccess;
import dev.millrace.planner.plan.JoinCondition;
import dev.millrace.planner.plan.JoinKey;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinMethod;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ScanHint;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.sqlgen.SqlGenerator;
import dev.millrace.planner.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The ways to run one join in the engine: either side built, sorted or not, or its rows looked up in an index of H2's. */
final class JoinImplementations {
    private final GroupExpression expression;
    private final Memo memo;
    private final JoinNode join;

    JoinImplementations(GroupExpression expression, Memo memo) {
        this.expression = expression;
        this.memo = memo;
        this.join = (JoinNode)
                (expression.operator() instanceof FilterNode filter ? filter.input() : expression.operator());
    }

    void add() {
        List<JoinMethod> legal = Lists.filter(List.of(JoinMethod.BUILD_RIGHT, JoinMethod.BUILD_LEFT), this::isLegal);
        List<Implementation> lookUps = new ArrayList<>();
        for (JoinMethod method : legal) {
            boolean hinted = probe(method).facts().algorithm() == ScanHint.Algorithm.INDEX_JOIN;
            // A server would answer each look-up from another snapshot.
            boolean possible = !memo.estimator().statistics().isRemote();
            Optional<Implementation> lookUp =
                    possible && (hinted || memo.options().usesH2())
                            ? lookUp(join.withMethod(method))
                            : Optional.empty();
            if (hinted && lookUp.isPresent()) {
                expression.group().physical().add(lookUp.get());
                return;
            }
            lookUp.ifPresent(lookUps::add);
        }
        List<JoinMethod> hinted =
                Lists.filter(legal, method -> build(method).facts().algorithm() == ScanHint.Algorithm.HASH_JOIN);
        // A build side that is the same in every round of a recursion is built once.
        List<JoinMethod> lasting =
                Lists.filter(legal, method -> !build(method).facts().variesByRound());
        List<JoinMethod> methods = !hinted.isEmpty() ? hinted : !lasting.isEmpty() ? lasting : legal;
        for (JoinMethod method : memo.options().explores() ? methods : methods.subList(0, 1)) {
            addHashJoin(join.withMethod(method));
            if (!JoinCondition.of(join).residual().isEmpty()
                    && !JoinAccess.of(join.withMethod(method.sorted())).bounds().isEmpty()) {
                addHashJoin(join.withMethod(method.sorted()));
            }
        }
        expression.group().physical().addAll(hinted.isEmpty() ? lookUps : List.of());
    }

    /**
     * Building the left side of a left join puts its unmatched rows last. If a limit chose the left rows, each page
     * would then have the rows of the earlier pages in other places. A gate is there to spare its left side.
     */
    private boolean isLegal(JoinMethod method) {
        boolean keepsLeftStreaming = join.isGate()
                || (join.kind() == JoinKind.LEFT
                        && expression.inputs().get(0).facts().limited());
        return !(method.buildsLeft() && keepsLeftStreaming);
    }

    private void addHashJoin(JoinNode physical) {
        double cost = cost(physical, probe(physical.method()).rows());
        expression
                .group()
                .physical()
                .add(Implementation.inEngine(
                        expression.inputs(),
                        cost,
                        required -> demands(physical, required),
                        inputs -> assemble(physical, inputs)));
    }

    /** The build side's keys are looked up one by one in H2, and the rows found become the probe side. */
    private Optional<Implementation> lookUp(JoinNode physical) {
        boolean buildsLeft = physical.method().buildsLeft();
        Plan table = probe(physical.method()).original().orElse(null);
        if ((!buildsLeft && !join.kind().dropsUnmatchedLeft())
                || !((table instanceof FilterNode filter ? filter.input() : table) instanceof ScanNode scan)) {
            return Optional.empty();
        }
        List<List<JoinKey>> keySets = JoinAccess.of(physical).keySets();
        JoinKey key = keySets.size() > 1
                ? null
                : keySets.get(0).stream()
                        .filter(candidate -> isIndexed(candidate, scan))
                        .findFirst()
                        .orElse(null);
        if (key == null) {
            return Optional.empty();
        }
        Plan source = requireNonNull(table);
        Group build = build(physical.method());
        double keys = memo.estimator().distinctValues(List.of(key.right()), build.rows());
        double found = memo.estimator().rows(source)
                * Math.min(1, keys / memo.estimator().column(key.left()).domain());
        double cost = keys * memo.h2().ofLookUp(source, (Symbol) key.left())
                + EngineCosts.transfer(found, source.outputs().size())
                + cost(physical, found);
        int id = memo.symbols().nextId();
        JoinNode publishing = physical.withMethod(physical.method().publishing(new DynamicFilter(id, key.right())));
        return SqlGenerator.generateLookUp(source, new DynamicFilter(id, key.left()))
                .map(query -> Implementation.inEngine(
                        List.of(build),
                        cost,
                        required -> required.isPlain() ? Optional.of(List.of(required)) : Optional.empty(),
                        inputs -> assemble(
                                publishing,
                                buildsLeft ? List.of(inputs.get(0), query) : List.of(query, inputs.get(0)))));
    }

    private static boolean isIndexed(JoinKey key, ScanNode scan) {
        TypeKind kind = key.left().type().kind();
        boolean sameKind = kind == key.right().type().kind()
                || (kind.isInteger() && key.right().type().kind().isInteger());
        return !key.nullSafe() && sameKind && key.left() instanceof Symbol column && scan.leadsIndex(column);
    }

    /** Matches come out in the order of the probe side; the left rows of a semi, anti or mark join keep theirs. */
    private static Optional<List<Required>> demands(JoinNode physical, Required required) {
        if (required.isPlain()) {
            return Optional.of(List.of(required, required));
        }
        boolean followsRight = physical.method().buildsLeft() && physical.kind().outputsRight();
        if (followsRight && physical.kind() == JoinKind.LEFT) {
            return Optional.empty();
        }
        return required.passedTo((followsRight ? physical.right() : physical.left()).outputs())
                .map(passed ->
                        followsRight ? List.of(Required.IN_ENGINE, passed) : List.of(passed, Required.IN_ENGINE));
    }

    private Plan assemble(JoinNode physical, List<Plan> inputs) {
        Plan joined = physical.withInputs(inputs);
        return expression.operator() instanceof FilterNode filter ? filter.withInput(joined) : joined;
    }

    private double cost(JoinNode physical, double probeRows) {
        return EngineCosts.join(
                physical, expression.group().rows(), build(physical.method()).rows(), probeRows, memo.estimator());
    }

    private Group build(JoinMethod method) {
        return expression.inputs().get(method.buildsLeft() ? 0 : 1);
    }

    private Group probe(JoinMethod method) {
        return expression.inputs().get(method.buildsLeft() ? 1 : 0);
    }
}
