package dev.millrace.executor.pipeline;

import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.spill.KeyRanges;
import dev.millrace.executor.spill.Merge;
import dev.millrace.executor.spill.SpillDisk;
import dev.millrace.executor.spill.SpillFile;
import dev.millrace.executor.spill.Spool;
import dev.millrace.executor.spill.SpoolSink;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.RecursiveNode;
import dev.millrace.planner.plan.SortKey;
import dev.millrace.planner.plan.SortNode;
import dev.millrace.planner.plan.ValuesNode;
import dev.millrace.planner.type.SqlType;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The temporary file of one operator that spills, and the steps that such operators are made of. A step gives part of
 * the rows to the in-memory operator, with a share of the memory, and puts its output in the file. So a step that runs
 * out of memory has no effect, and can be tried again with fewer rows.
 */
final class Workspace implements AutoCloseable {
    /** A step leaves half of the free memory to its input, and to other queries. */
    private static final int STEP_SHARE = 2;
    /** Arrays grow by doubling, and exist twice while they do. */
    private static final int GROWTH = 3;
    /** What a sort or a hash table adds to each row. */
    private static final int INDEX_BYTES = 40;

    private final PipelineCompiler outer;
    private final Substitution sharedResults;
    private final ExecutionContext context;
    private final SpillFile file;
    private final IdentityHashMap<Plan, BiConsumer<List<Symbol>, Outlet>> leaves = new IdentityHashMap<>();

    /** @param outer the compiler of the operators that spill */
    Workspace(PipelineCompiler outer, SpillDisk disk, Substitution sharedResults) {
        this.outer = outer;
        this.sharedResults = sharedResults;
        this.context = outer.context().with(outer.context().memory().part());
        this.file = new SpillFile(disk, context);
    }

    /** A column that is in no plan. */
    static Symbol newColumn(SqlType type) {
        return new SymbolAllocator().create("spill", type);
    }

    /** Its memory is returned when the workspace is closed. */
    ExecutionContext context() {
        return context;
    }

    PipelineCompiler outer() {
        return outer;
    }

    /** The rows of one of the operator's inputs; with a limit, at least that many of them. */
    Spool spool(Plan input, List<Symbol> columns, long limit) {
        return spool(columns, limit, outer.compile(input, columns)::run);
    }

    Spool spool(List<Symbol> columns, long limit, Consumer<Outlet> producer) {
        try (Reservation buffers = context.memory().part()) {
            SpoolSink sink = new SpoolSink(file, columns, limit, buffers);
            producer.accept(new Outlet(sink));
            return sink.finish();
        }
    }

    Spool query(H2QueryNode query) {
        SpoolSink sink = new SpoolSink(file, query.outputs(), LimitNode.ALL, context.memory());
        SpoolSink.Run run = sink.openRun();
        outer.scans().query(query, run::push);
        sink.accept(run);
        return sink.finish();
    }

    /** A recursion runs in memory or not at all: spilling would build its joins again in every round. */
    Spool recurse(RecursiveNode recursion, List<Symbol> wanted) {
        try (Reservation memory = context.memory().part()) {
            PipelineCompiler inMemory = outer.branch(context.with(memory), sharedResults);
            return spool(wanted, LimitNode.ALL, inMemory.compileUnmetered(recursion, wanted)::run);
        }
    }

    /** Stands for a spool in the plan of a step. */
    Plan leaf(Spool rows) {
        return leaf(rows.layout(), (wanted, output) -> stream(rows, wanted, output));
    }

    /** Stands for one of the operator's inputs in the plan of a step. The input itself spills if it has to. */
    Plan leaf(Plan input) {
        return leaf(
                input.outputs(),
                (wanted, output) -> outer.compile(input, wanted).run(output));
    }

    Plan leaf(List<Symbol> columns, BiConsumer<List<Symbol>, Outlet> producer) {
        Plan leaf = ValuesNode.empty(columns);
        leaves.put(leaf, producer);
        return leaf;
    }

    /** Compiles plans over this workspace's leaves with the in-memory operators. The profile charges the operator for it all. */
    PipelineCompiler inMemory(Reservation memory) {
        ExecutionContext unprofiled = new ExecutionContext(
                context.host(), memory, context.workers(), context.batchSize(), context.loops(), Profile.OFF);
        return outer.branch(
                unprofiled,
                (plan, wanted) -> Optional.ofNullable(leaves.get(plan))
                        .map(producer -> Pipeline.from(output -> producer.accept(wanted, output))));
    }

    /** The most memory that a step would get now. */
    long stepBytes() {
        return context.memory().available() / STEP_SHARE;
    }

    /** @throws MemoryRefusedException if the step does not fit */
    Spool step(Plan plan, List<Symbol> columns) {
        try (Reservation memory = context.memory().part(stepBytes())) {
            return spool(columns, LimitNode.ALL, inMemory(memory).compile(plan, columns)::run);
        }
    }

    /** Nothing if the step does not fit. */
    Optional<Spool> tryStep(Plan plan, List<Symbol> columns) {
        try {
            return Optional.of(step(plan, columns));
        } catch (MemoryRefusedException e) {
            return Optional.empty();
        }
    }

    /** About how many steps it takes to hold each of the rows once. */
    long stepsFor(Spool rows) {
        return (GROWTH * rows.heapBytes() + INDEX_BYTES * rows.size()) / (stepBytes() + 1) + 1;
    }

    /** The outputs of a step over consecutive pieces of the rows, each small enough to be held. */
    List<Spool> inPieces(Spool rows, UnaryOperator<Plan> operator, List<Symbol> columns) {
        int blocks = rows.blockCount();
        if (blocks <= 1) {
            return List.of(step(operator.apply(leaf(rows)), columns));
        }
        Optional<Spool> whole = stepsFor(rows) == 1 ? tryStep(operator.apply(leaf(rows)), columns) : Optional.empty();
        return whole.map(List::of)
                .orElseGet(() -> Lists.concat(
                        inPieces(rows.blocks(0, blocks / 2), operator, columns),
                        inPieces(rows.blocks(blocks / 2, blocks), operator, columns)));
    }

    /**
     * Divides rows by the values of their keys.
     *
     * @param others are divided in the same way by their own keys; empty if there are none
     */
    List<Part> split(
            Spool rows, List<? extends Scalar> keys, Optional<Spool> others, List<? extends Scalar> otherKeys) {
        try (Reservation memory = context.memory().part()) {
            // The parts come out uneven, so there are more than would be needed at best.
            KeyRanges ranges = new KeyRanges(rows, keys, 2 * stepsFor(rows), file, context.with(memory));
            List<Spool> parts = ranges.split(rows, keys);
            Optional<List<Spool>> otherParts = others.map(spool -> ranges.split(spool, otherKeys));
            return IntStream.range(0, parts.size())
                    .filter(part -> parts.get(part).size() > 0)
                    .mapToObj(part ->
                            new Part(parts.get(part), otherParts.map(list -> list.get(part)), ranges.isSingleKey(part)))
                    .toList();
        }
    }

    /** The rows with some range of keys. */
    record Part(Spool rows, Optional<Spool> others, boolean isSingleKey) {}

    void stream(Spool rows, List<Symbol> wanted, Outlet output) {
        output.inParallel().run(rows.source(wanted, context.memory()), context);
    }

    /** Pushes the rows of sorted runs in order; equal ones come in the order of their runs. */
    void merge(List<Spool> runs, List<SortKey> keys, List<Symbol> wanted, Outlet output) {
        List<Symbol> columns = Lists.union(wanted, SortKey.symbols(keys));
        output.selecting(wanted, columns).run(Merge.of(runs, columns, keys, file, context), context);
    }

    /** A stable sort. */
    void sort(Spool rows, List<SortKey> keys, List<Symbol> wanted, Outlet output) {
        merge(inPieces(rows, input -> new SortNode(input, keys), rows.layout()), keys, wanted, output);
    }

    @Override
    public void close() {
        file.close();
        context.memory().close();
    }
}
