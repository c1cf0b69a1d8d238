package dev.millrace.tests.fuzz;

import dev.millrace.driver.engine.EngineOptions;
import dev.millrace.executor.fuse.LoopCache;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.store.ColumnStore;
import dev.millrace.planner.expression.Lists;
import java.util.List;

/**
 * What is fixed when a database is opened.
 *
 * @param segment how many rows a segment of the store holds
 * @param batch how many rows a batch of the engine holds
 * @param settings H2's, as they stand in a URL
 */
record Venue(int segment, int batch, boolean onFile, String settings) {
    static final Venue DEFAULT = new Venue(ColumnStore.SEGMENT_ROWS, ExecutionContext.DEFAULT_BATCH_SIZE, false, "");

    private static final LoopCache GENERATED_LOOPS = LoopCache.forAllShapes();

    private static final List<List<Integer>> SIZES = List.of(
            List.of(DEFAULT.segment, DEFAULT.batch),
            List.of(4, 3),
            List.of(4, 3),
            List.of(8, 1),
            List.of(16, 8),
            List.of(256, 50));

    static Venue random(Dice dice) {
        List<Integer> sizes = dice.pick(SIZES);
        boolean onFile = dice.percent(12);
        StringBuilder settings = new StringBuilder();
        if (dice.percent(25)) {
            settings.append(";DEFAULT_NULL_ORDERING=").append(dice.oneOf("HIGH;HIGH;FIRST;LAST"));
        }
        if (dice.percent(15)) {
            settings.append(';')
                    .append(dice.oneOf(
                            "DATABASE_TO_LOWER=TRUE;DATABASE_TO_UPPER=FALSE;CASE_INSENSITIVE_IDENTIFIERS=TRUE"));
        }
        if (dice.percent(15)) {
            settings.append(";TIME ZONE=").append(dice.oneOf("Asia/Kolkata;America/Sao_Paulo"));
        }
        return new Venue(sizes.get(0), sizes.get(1), onFile, settings.toString());
    }

    /** The middle sizes run generated loops, which small tables would otherwise never get. */
    EngineOptions options() {
        EngineOptions sizes = EngineOptions.ofSizes(segment, batch);
        return segment >= 16 && segment < DEFAULT.segment ? sizes.with(GENERATED_LOOPS) : sizes;
    }

    List<Venue> simplerForms() {
        return Lists.filter(
                List.of(
                        DEFAULT,
                        new Venue(DEFAULT.segment, DEFAULT.batch, onFile, settings),
                        new Venue(segment, batch, false, settings),
                        new Venue(segment, batch, onFile, "")),
                form -> !form.equals(this));
    }
}
