package dev.millrace.bench.report;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.measure.Averages;
import dev.millrace.cli.measure.Entrant;
import dev.millrace.cli.measure.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A row for each query: on the left its times, and on the right a bar for how Millrace stands against DuckDB, or against
 * H2 in a run without it. Both scales are logarithmic, so a loss is as long as a win of the same factor.
 */
public final class TpchChart {
    private static final int WIDTH = 900;
    private static final int MARGIN = 24;
    private static final int TIMES_LEFT = 104;
    private static final int TIMES_RIGHT = 530;
    private static final int SPEEDUP_RIGHT = 612;
    private static final int BAR_CENTRE = 756;
    private static final int LONGEST_BAR = 78;
    private static final int ROWS_TOP = 144;
    private static final int ROW_HEIGHT = 21;
    private static final int LINE_HEIGHT = 16;

    private static final String CIRCLE = "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z";
    private static final String DIAMOND = "m0-7l7 7l-7 7l-7-7z";
    private static final String SQUARE = "m-4-4h8v8h-8z";
    private static final String ARROW = "m0-5l9 5l-9 5z";

    /** The chart brings its own paper, because a page's theme need not be the one that the browser reports. */
    private static final String STYLE = """
            text { font: 12px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
            .paper { fill: #fff } .band { fill: #f3f5f8 } .quiet { fill: #59636e }
            .grid { stroke: #d8dee4 } .axis { stroke: #59636e }
            .millrace, .win { fill: #0969da } .first { fill: none; stroke: #0969da; stroke-width: 1.4 }
            .duckdb { fill: #e0a100 } .h2 { fill: #6e7781 } .loss { fill: #cf222e }
            .title { font-size: 17px } .title, .strong { font-weight: 600 }
            .middle { text-anchor: middle } .end { text-anchor: end }
            @media (prefers-color-scheme: dark) {
              text { fill: #e6edf3 } .paper { fill: #0d1117 } .band { fill: #171d26 } .quiet { fill: #9ba5b0 }
              .grid { stroke: #30363d } .axis { stroke: #9ba5b0 }
              .millrace, .win { fill: #58a6ff } .first { stroke: #58a6ff }
              .duckdb { fill: #d29922 } .h2 { fill: #9ba5b0 } .loss { fill: #ff7b72 }
            }
            """;

    private final TpchReport report;
    private final boolean withDuckDb;
    private final Svg svg = new Svg();
    /** The powers of ten, of nanoseconds, at the ends of the time axis. */
    private final int lowestPower;

    private final int highestPower;
    /** The logarithm of the factor that gets the longest bar. */
    private final double widestFactor;

    private TpchChart(TpchReport report) {
        this.report = report;
        this.withDuckDb = report.has(Entrant.DUCKDB);
        double[] powers = report.measurements().stream()
                .flatMap(query ->
                        Stream.of(query.h2WarmNanos(), query.firstNanos(), query.warmNanos(), rivalNanos(query)))
                .mapToDouble(Math::log10)
                .sorted()
                .toArray();
        lowestPower = (int) Math.floor(powers[0]);
        highestPower = Math.max(lowestPower + 1, (int) Math.ceil(powers[powers.length - 1]));
        widestFactor = report.measurements().stream()
                .mapToDouble(query -> Math.abs(Math.log(rivalNanos(query) / query.warmNanos())))
                .reduce(Math.log(2), Math::max);
    }

    public static String of(TpchReport report) {
        return new TpchChart(report).draw();
    }

    private String draw() {
        TpchReport.Setup setup = report.setup();
        String title = "TPC-H at scale " + Figures.plain(setup.scale()) + ": Millrace against "
                + (withDuckDb ? "DuckDB and H2" : "H2");
        svg.text("title", MARGIN, 30, title);
        svg.text(
                "quiet",
                MARGIN,
                53,
                "H2 " + (setup.inMemory() ? "in memory" : "in a file") + "; Millrace "
                        + (withDuckDb ? "and DuckDB " : "") + "on " + Figures.count(setup.threads(), "thread")
                        + "; through JDBC, with every cell fetched. Warm times are medians of "
                        + Figures.count(setup.limits().runs(), "run") + ".");
        drawLegend(82);

        List<Measurement> queries = report.measurements();
        int bottom = ROWS_TOP + (queries.size() + 1) * ROW_HEIGHT;
        for (int row = 0; row <= queries.size(); row += 2) {
            svg.rectangle("band", MARGIN - 8, ROWS_TOP + row * ROW_HEIGHT, WIDTH - 2 * MARGIN + 16, ROW_HEIGHT);
        }
        drawAxes(bottom);
        for (int row = 0; row < queries.size(); row++) {
            Measurement query = queries.get(row);
            String name = query.query() + (query.difference().isPresent() ? " wrong" : "");
            drawRow(row, name, "", List.of(query));
        }
        svg.line("axis", MARGIN - 8, bottom - ROW_HEIGHT, WIDTH - MARGIN + 8, bottom - ROW_HEIGHT);
        drawRow(queries.size(), "geomean", "strong ", queries);

        int y = bottom + MARGIN;
        for (String note : notes()) {
            svg.text("quiet", MARGIN, y, note);
            y += LINE_HEIGHT;
        }
        return svg.document(WIDTH, y + MARGIN / 3, title, STYLE);
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (!report.failed().isEmpty()) {
            notes.add("Failed, and left out: " + String.join(", ", report.failed()));
        }
        List<String> environment = report.environment();
        notes.add(environment.get(0));
        notes.add(String.join("; ", environment.subList(1, environment.size())));
        notes.add(TpchReport.DISCLAIMER);
        return notes;
    }

    private void drawLegend(int y) {
        int x = drawKey(MARGIN, y, "millrace", CIRCLE, "Millrace, warm");
        x = drawKey(x, y, "first", CIRCLE, "Millrace, first run");
        if (withDuckDb) {
            x = drawKey(x, y, "duckdb", DIAMOND, "DuckDB");
        }
        x = drawKey(x, y, "h2", SQUARE, "H2, warm");
        if (report.any(Measurement::isH2WarmCapped)) {
            drawKey(
                    x,
                    y,
                    "h2",
                    ARROW,
                    "H2 at least: stopped after " + report.setup().limits().h2CapSeconds() + " s");
        }
    }

    /** Returns where the next one starts. */
    private int drawKey(int x, int y, String style, String shape, String label) {
        svg.shape(style, x + 5, y, shape);
        svg.text("", x + 19, y, label);
        return x + 44 + 7 * label.length();
    }

    private void drawAxes(int bottom) {
        int headings = ROWS_TOP - 30;
        int ticks = ROWS_TOP - 12;
        svg.text("strong middle", (TIMES_LEFT + TIMES_RIGHT) / 2.0, headings, "Time, on a log scale");
        for (int power = lowestPower; power <= highestPower; power++) {
            double nanos = Math.pow(10, power);
            svg.line("grid", position(nanos), ROWS_TOP, position(nanos), bottom);
            String label = power < 9 ? Figures.plain(nanos / 1e6) + " ms" : Figures.plain(nanos / 1e9) + " s";
            svg.text("quiet middle", position(nanos), ticks, label);
        }
        svg.text("strong end", SPEEDUP_RIGHT, headings, "Over H2");
        svg.text("quiet end", SPEEDUP_RIGHT, ticks, "both warm");
        svg.text("strong middle", BAR_CENTRE, headings, "Warm, against " + (withDuckDb ? "DuckDB" : "H2"));
        svg.text("loss end", BAR_CENTRE - 8, ticks, "slower");
        svg.text("win", BAR_CENTRE + 8, ticks, "faster");
        svg.line("axis", BAR_CENTRE, ticks - 6, BAR_CENTRE, bottom);
    }

    /** Draws the geometric means of the queries. */
    private void drawRow(int row, String name, String weight, List<Measurement> queries) {
        double y = ROWS_TOP + (row + 0.5) * ROW_HEIGHT;
        double h2 = Averages.geometricMean(queries, Measurement::h2WarmNanos);
        double warm = Averages.geometricMean(queries, Measurement::warmNanos);
        double rival = Averages.geometricMean(queries, this::rivalNanos);
        boolean capped = queries.stream().anyMatch(Measurement::isH2WarmCapped);
        svg.text(weight.strip(), MARGIN, y, name);
        svg.shape("h2", position(h2), y, capped ? ARROW : SQUARE);
        if (withDuckDb) {
            svg.shape("duckdb", position(rival), y, DIAMOND);
        }
        svg.shape("first", position(Averages.geometricMean(queries, Measurement::firstNanos)), y, CIRCLE);
        svg.shape("millrace", position(warm), y, CIRCLE);
        String bound = capped ? ">" : "";
        svg.text(weight + (h2 < warm ? "loss end" : "end"), SPEEDUP_RIGHT, y, bound + Figures.ratio(h2 / warm));

        double factor = Math.max(rival / warm, warm / rival);
        double length = LONGEST_BAR * Math.log(factor) / widestFactor;
        String label = factor < 10 ? Figures.closeRatio(factor) : Figures.ratio(factor);
        if (rival >= warm) {
            svg.rectangle("win", BAR_CENTRE, y - 6, length, 12);
            svg.text(weight + "win", BAR_CENTRE + length + 5, y, (withDuckDb ? "" : bound) + label);
        } else {
            svg.rectangle("loss", BAR_CENTRE - length, y - 6, length, 12);
            svg.text(weight + "loss end", BAR_CENTRE - length - 5, y, label);
        }
    }

    private double rivalNanos(Measurement query) {
        return withDuckDb ? query.nanos(Entrant.DUCKDB) : query.h2WarmNanos();
    }

    private double position(double nanos) {
        return TIMES_LEFT
                + (TIMES_RIGHT - TIMES_LEFT) * (Math.log10(nanos) - lowestPower) / (highestPower - lowestPower);
    }
}
