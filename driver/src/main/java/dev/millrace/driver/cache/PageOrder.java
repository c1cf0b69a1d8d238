package dev.millrace.driver.cache;

import static java.util.Objects.requireNonNull;

import dev.millrace.driver.h2.storage.StoredTable;
import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.cost.Distortion;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.template.Assumptions;
import dev.millrace.planner.template.Basis;
import dev.millrace.planner.template.TemplateFamily;
import dev.millrace.planner.template.TemplatePlanner;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Gives all pages of a limited query whose order is open the same join order and algorithms, on any connection. It holds
 * the samples that the query was first planned on, and the bases of its templates in the order in which they were made.
 * A page takes the first basis that suits its values, so a later basis never changes the plan of earlier values.
 */
public final class PageOrder {
    /** Values that none of so many bases suits are planned with their literals, each time. */
    private static final int MAX_BASES = 16;

    private final TakenSamples samples;
    private final Distortion distortion;
    private final long keyBytes;
    private final AtomicReference<List<Basis>> bases = new AtomicReference<>(List.of());

    PageOrder(Samples source, Map<BaseTable, StoredTable> tables, Distortion distortion, long keyBytes) {
        this.distortion = distortion.frozen();
        // Exact samples give the same plan again after the database has been closed and opened.
        this.samples = new TakenSamples(source, true);
        this.keyBytes = keyBytes;
        tables.forEach(samples::rowCount);
    }

    /** The statistics of each page must be drawn from these. */
    public TakenSamples samples() {
        return samples;
    }

    public Distortion distortion() {
        return distortion;
    }

    TemplatePlanner.Outcome plan(TemplatePlanner planner, TemplateFamily family) {
        while (true) {
            List<Basis> known = requireNonNull(bases.get());
            Optional<TemplatePlanner.Outcome> found = planner.planPage(known, family);
            if (found.isPresent()) {
                return found.get();
            }
            if (known.size() == MAX_BASES) {
                return planner.addExact(family);
            }
            TemplatePlanner.Outcome added = planner.add(family);
            // If another connection has been quicker, its basis may suit, and then comes first.
            if (bases.compareAndSet(known, Lists.append(known, added.basis()))) {
                return added;
            }
        }
    }

    /** Only a write can change the answer, and no order is owed across one. */
    boolean fits(Map<BaseTable, StoredTable> tables) {
        return tables.entrySet().stream()
                .allMatch(
                        table -> Assumptions.isAsLarge((double) table.getValue().rowCount(), (double)
                                samples.rowCount(table.getKey(), table.getValue())));
    }

    /** Apart from its samples, which others may share. */
    long bytes() {
        return keyBytes
                + requireNonNull(bases.get()).stream()
                        .mapToLong(PlanSize::bytes)
                        .sum();
    }
}
