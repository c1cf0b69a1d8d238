package dev.millrace.driver.engine;

import dev.millrace.driver.cache.CacheRegistry;
import dev.millrace.driver.cache.PlannedQuery;
import dev.millrace.driver.cache.Samples;
import dev.millrace.driver.cache.TemplateCache;
import dev.millrace.driver.config.Settings;
import dev.millrace.driver.h2.embedded.StatementScope;
import dev.millrace.driver.h2.storage.StoredTable;
import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.memory.HeapGauge;
import dev.millrace.executor.memory.MemoryBudget;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.pipeline.QueryRun;
import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.spill.SpillDisk;
import dev.millrace.executor.store.ColumnStore;
import dev.millrace.executor.store.ResultStore;
import dev.millrace.executor.task.Workers;
import dev.millrace.executor.vector.ResultRows;
import dev.millrace.planner.cost.Distortion;
import dev.millrace.planner.expression.Host;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/** What all connections in the JVM share: the memory budget, the column store, the kept results and the samples. */
public final class Engine {
    private static final Engine SHARED = new Engine(
            new MemoryBudget(Settings.defaultMemory(), HeapGauge::freeAfterLastCollection), EngineOptions.defaults());

    private final MemoryBudget budget;
    private final ColumnStore store;
    private final ResultStore results;
    private final CacheRegistry caches;
    private final TemplateCache templates;
    private final Samples samples = new Samples();
    private final Differences differences = new Differences();
    private final EngineOptions options;

    /** Tests make their own. */
    public Engine(MemoryBudget budget, EngineOptions options) {
        this.budget = budget;
        this.options = options;
        this.store = ColumnStore.create(budget, options.segmentRows());
        this.results = ResultStore.create(budget, store);
        this.caches = CacheRegistry.create(budget);
        this.templates = new TemplateCache(caches, samples);
        options.loops().countIn(budget);
    }

    public static Engine shared() {
        return SHARED;
    }

    public EngineOptions options() {
        return options;
    }

    public MemoryBudget budget() {
        return budget;
    }

    public ColumnStore store() {
        return store;
    }

    public Distortion distortion() {
        return options.distortion();
    }

    public ResultStore results() {
        return results;
    }

    /** A limited query is planned for the default, so that its pages keep their order when the setting changes. */
    public double memoryForPlanning(boolean limited) {
        return (double)
                (limited
                        ? Settings.defaultMemory()
                        : Math.min(budget.limit(), Runtime.getRuntime().maxMemory() / 2));
    }

    public SpillDisk disk() {
        return options.disk();
    }

    public boolean reusesResults() {
        return options.reusesResults();
    }

    public int batchSize() {
        return options.batchSize();
    }

    public LoopCache loops() {
        return options.loops();
    }

    public ExecutionContext context(Host host, Reservation memory, Workers workers, Profile profile) {
        return new ExecutionContext(host, memory, workers.with(options.splitter()), batchSize(), loops(), profile);
    }

    public CacheRegistry caches() {
        return caches;
    }

    public Differences differences() {
        return differences;
    }

    public TemplateCache templates() {
        return templates;
    }

    public Samples samples() {
        return samples;
    }

    /** Drops what is kept for dropped tables and closed databases. */
    public void sweep() {
        forget(StoredTable::isGone);
    }

    /** Drops all that is kept for the tables whose identity passes the test. */
    void forget(Predicate<Object> table) {
        store.forget(table);
        results.forget(table);
        samples.forget(table);
        templates.sweep();
    }

    /**
     * Runs a plan on the scope's snapshot. Whatever it reserved is free again when it returns or fails.
     *
     * @param loading is told the nanoseconds for bringing each table's columns up to date
     * @throws MisestimateException if the query should be planned again
     */
    public ResultRows run(
            PlannedQuery query, StatementScope scope, Workers workers, Profile profile, LongConsumer loading) {
        try (Reservation memory = new Reservation(budget);
                ResultStore.Reader kept = results.reader(memory, workers)) {
            QueryRun run = new QueryRun(
                    query.decision().plan(),
                    new SnapshotSource(query, scope, this, kept, workers, loading),
                    disk(),
                    query.shortages(),
                    context(query.prepared().host(), memory, workers, profile));
            // All pages of a limited query must come from one plan, and a profile is for the plan that is shown.
            boolean mayBeReplanned = !query.limited() && !profile.isOn();
            ResultRows rows = budget.holdingPlan(
                    query.bytes(), workers.token(), mayBeReplanned ? run::runWithCheckpoints : run::run);
            for (StoredTable table : query.tables().values()) {
                if (kept.hasFollowed(table.identity())) {
                    WriteTracing.start(results, table);
                }
            }
            return rows;
        }
    }
}
