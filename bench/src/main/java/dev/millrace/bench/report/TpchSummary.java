package dev.millrace.bench.report;

import dev.millrace.bench.tpch.StoreSize;
import dev.millrace.cli.console.Figures;
import dev.millrace.cli.measure.Entrant;
import dev.millrace.cli.measure.Measurement;
import java.util.ArrayList;
import java.util.List;

/** A run's findings in a few lines of text. */
public final class TpchSummary {
    private TpchSummary() {}

    public static List<String> lines(TpchReport report) {
        List<String> lines = new ArrayList<>(List.of("Geometric means:"));
        String warmBound = report.any(Measurement::isH2WarmCapped) ? "at least " : "";
        String firstBound = report.any(Measurement::isH2FirstCapped) ? "at least " : "";
        lines.add("  against H2:      " + warmBound + Figures.ratio(report.geomean(Measurement::speedup))
                + " as fast when both are warm, " + firstBound
                + Figures.ratio(report.geomean(Measurement::firstSpeedup))
                + " on both first runs");
        if (report.has(Entrant.DUCKDB)) {
            lines.add("  against DuckDB:  " + againstDuckDb(report));
        }
        if (report.has(Entrant.MILLRACE_ON_ONE_THREAD)) {
            lines.add("  scaling:         " + scaling(report));
        }
        lines.add("Size:");
        TpchReport.Footprint footprint = report.footprint();
        lines.add("  H2's heap:       "
                + footprint
                        .h2()
                        .map(heap -> Figures.bytes((double) heap.rows()) + " for the rows, "
                                + Figures.bytes((double) heap.withIndexes()) + " with their indexes")
                        .orElse("measured only without --file"));
        lines.add("  store, as used:  " + store(footprint.usedColumns(), footprint));
        lines.add("  store, in full:  " + store(footprint.allColumns(), footprint));
        if (report.setup().inMemory()) {
            lines.add("  Strings that the store shares with H2 count as H2's. With --file it has its own.");
        }
        return lines;
    }

    private static String againstDuckDb(TpchReport report) {
        Measurement worst = report.worstAgainstDuckDb();
        String onOneThread = report.has(Entrant.DUCKDB_ON_ONE_THREAD)
                ? " (" + Figures.closeRatio(report.geomean(Measurement::shareOfDuckDbOnOneThread)) + " on one thread)"
                : "";
        return Figures.closeRatio(report.geomean(Measurement::shareOfDuckDb)) + " its time" + onOneThread
                + "; slower on " + report.lossesToDuckDb() + " of "
                + report.measurements().size() + ", at worst "
                + Figures.closeRatio(worst.shareOfDuckDb()) + " on " + worst.query();
    }

    private static String scaling(TpchReport report) {
        String peer = report.has(Entrant.DUCKDB_ON_ONE_THREAD)
                ? " (DuckDB: " + Figures.closeRatio(report.geomean(Measurement::duckDbScaling)) + ")"
                : "";
        return report.setup().threads() + " threads are " + Figures.closeRatio(report.geomean(Measurement::scaling))
                + " as fast as one" + peer;
    }

    private static String store(StoreSize size, TpchReport.Footprint footprint) {
        return Figures.bytes((double) size.bytes()) + " for " + size.columns() + " of " + StoreSize.ALL_COLUMNS
                + " columns"
                + footprint
                        .h2()
                        .map(heap -> ", " + Math.round(100.0 * size.bytes() / heap.rows()) + "% of H2's rows")
                        .orElse("");
    }
}
