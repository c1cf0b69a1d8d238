package dev.millrace.tests.plans;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.planner.explain.PlanPrinter;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.optimize.Optimizer;
import dev.millrace.planner.plan.AggregateNode;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.MarkDistinctNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.rewrite.ExpressionSimplifier;
import dev.millrace.planner.rewrite.IterativeRewriter;
import dev.millrace.planner.rewrite.LimitPushDown;
import dev.millrace.planner.rewrite.PredicatePushdown;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rewriter;
import dev.millrace.planner.rewrite.Rule;
import dev.millrace.planner.rewrite.SimpleReorderJoin;
import dev.millrace.tests.harness.TestDatabase;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The list of rewriters, and the behaviour of single ones that no SQL text reaches. */
class RewriterTest {
    private static final List<String> PIPELINE = List.of(
            "HintsPropagator",
            "RemoveUnusedCTE",
            "RemoveRedundantSort",
            "ColumnPruning",
            "IterativeRewriter",
            "DomainTranslator",
            "OrFactoring",
            "UnwrapCastInComparison",
            "PredicatePushdown",
            "RemoveUnCorrelatedInSubquery",
            "RemoveCorrelatedInSubquery",
            "RemoveUnCorrelatedExistsSubquery",
            "RemoveCorrelatedExistsSubquery",
            "RemoveUnCorrelatedScalarSubquery",
            "RemoveCorrelatedScalarSubquery",
            "RemoveUnCorrelatedQuantifiedComparisonSubquery",
            "RemoveCorrelatedQuantifiedComparisonSubquery",
            "UnifyNullableType",
            "SimplifyCrossJoin",
            "LimitPushDown",
            "UnifyJoinOutputs",
            "SimpleReorderJoin",
            "CascadesOptimizer",
            "AddDynamicFilters",
            "AddExchange");

    private static TestDatabase database;

    @BeforeAll
    static void open() throws IOException, SQLException {
        database = PlanFile.open("small.sql");
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    @Test
    void showRewritersListsThePipelineWithDescriptions() throws SQLException {
        List<String> listed = new ArrayList<>();
        try (Statement statement = database.millrace().createStatement();
                ResultSet rows = statement.executeQuery("SHOW MILLRACE REWRITERS")) {
            while (rows.next()) {
                listed.add(rows.getString("NAME"));
                assertTrue(rows.getString("DESCRIPTION").endsWith("."), rows.getString("NAME"));
            }
        }

        assertEquals(PIPELINE, Lists.filter(listed, PIPELINE::contains));
    }

    @Test
    void passesFirstRunInTheListedOrder() {
        Set<String> ran = new LinkedHashSet<>();
        Trace.withBound(
                database,
                "SELECT a FROM t",
                Set.of(),
                (context, joinOrders) ->
                        new Optimizer(context, (pass, plan) -> ran.add(pass)).optimize(true, joinOrders));

        assertEquals(
                Lists.filter(PIPELINE, name -> !ExpressionSimplifier.RULES.containsKey(name)),
                Lists.filter(ran, PIPELINE::contains));
    }

    @Test
    void limitPassesMarkDistinct() {
        String plan = rewritten(
                "SELECT COUNT(DISTINCT a), COUNT(*) FROM t",
                new LimitPushDown(),
                root -> new LimitNode(Plans.find(root, MarkDistinctNode.class).get(0), 0, 2));

        assertTrue(new PlanShape(plan).has("MarkDistinct / Limit 2 / Scan t"), plan);
    }

    @Test
    void distinctLimitCountsKeysAlsoOverUnprunedColumns() {
        String plan = rewritten(
                "SELECT a, b FROM t",
                new LimitPushDown(),
                root -> new LimitNode(
                        AggregateNode.distinct(root, root.outputs().subList(0, 1)), 0, 2));

        assertEquals("DistinctLimit 2 of a", plan.lines().findFirst().orElseThrow());
    }

    @Test
    void onlyConditionsOnItsKeysPassMarkDistinct() {
        String plan = rewritten("SELECT COUNT(DISTINCT a), SUM(b) FROM t", new PredicatePushdown(), root -> {
            Plan mark = Plans.find(root, MarkDistinctNode.class).get(0);
            return FilterNode.of(mark, Lists.map(mark.inputs().get(0).outputs(), Predicates::isNull));
        });

        assertTrue(new PlanShape(plan).has("Filter b IS NULL / MarkDistinct / Filter a IS NULL"), plan);
    }

    @Test
    void greedyOrderStartsWithTheJoinThatShrinksMost() {
        String plan = rewritten(
                "SELECT COUNT(*) FROM t JOIN u ON t.id = u.id JOIN k ON k.x = u.a",
                new SimpleReorderJoin(2),
                root -> root);

        assertTrue(new PlanShape(plan).has("Join / Join / Scan k"), plan);
    }

    @Test
    void greedyOrderKeepsThePaddedSideTogether() {
        String plan = rewritten(
                "SELECT COUNT(x) FROM t LEFT JOIN (u JOIN k ON k.x = u.a) ON t.id = u.id",
                new SimpleReorderJoin(1),
                root -> root);

        assertTrue(new PlanShape(plan).has("Join left / Join inner / Scan k"), plan);
    }

    @Test
    void ruleThatNeverSettlesIsStopped() {
        Rule<FilterNode> restless = new Rule<>() {
            @Override
            public Class<FilterNode> root() {
                return FilterNode.class;
            }

            @Override
            public Optional<Plan> apply(FilterNode filter, RewriteContext context) {
                return Optional.of(new FilterNode(filter.input(), filter.predicate()));
            }
        };

        String plan = rewritten("SELECT a FROM t WHERE a > 1", new IterativeRewriter(List.of(restless)), root -> root);

        assertTrue(new PlanShape(plan).has("Filter a > 1 / Scan t"), plan);
    }

    /** Runs one rewriter over a plan that is built from the query's logical one. */
    private static String rewritten(String sql, Rewriter rewriter, UnaryOperator<Plan> input) {
        return Trace.withBound(
                database,
                sql,
                Set.of(),
                (context, joinOrders) ->
                        PlanPrinter.print(rewriter.rewrite(input.apply(Trace.normalized(context)), context)));
    }
}
