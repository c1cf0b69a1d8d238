package dev.millrace.bench.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.millrace.bench.tpch.StoreSize;
import dev.millrace.cli.measure.Entrant;
import dev.millrace.cli.measure.Measurement;
import dev.millrace.cli.measure.Routing;
import dev.millrace.cli.measure.SideBySide;
import dev.millrace.cli.measure.Time;
import dev.millrace.planner.type.ReasonCode;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;

class TpchReportTest {
    private static final long MEGABYTE = 1 << 20;

    /** Four times as fast as DuckDB, and four times as slow. */
    private final TpchReport report = new TpchReport(
            List.of("Versions", "A <JVM> & more"),
            new TpchReport.Setup(1, true, 2, new SideBySide.Limits(3, 5, 10, 0, false)),
            List.of(measurement("q1", 10, 40, false), measurement("q2", 160, 40, true)),
            List.of("q3"),
            new TpchReport.Footprint(
                    Optional.of(new TpchReport.H2Heap(400 * MEGABYTE, 500 * MEGABYTE)),
                    new StoreSize(50, 40 * MEGABYTE),
                    new StoreSize(61, 100 * MEGABYTE)));

    @Test
    void theSummaryNamesLossesAndBounds() {
        assertEquals(
                List.of(
                        "Geometric means:",
                        "  against H2:      at least 250x as fast when both are warm, 80.0x on both first runs",
                        "  against DuckDB:  1.00x its time (0.75x on one thread); slower on 1 of 2, at worst 4.00x on q2",
                        "  scaling:         2 threads are 1.50x as fast as one (DuckDB: 2.00x)",
                        "Size:",
                        "  H2's heap:       400 MB for the rows, 500 MB with their indexes",
                        "  store, as used:  40 MB for 50 of 61 columns, 10% of H2's rows",
                        "  store, in full:  100 MB for 61 of 61 columns, 25% of H2's rows",
                        "  Strings that the store shares with H2 count as H2's. With --file it has its own."),
                TpchSummary.lines(report));
    }

    @Test
    void jsonHasMillisecondsAndGeometricMeans() {
        JsonObject json = JsonParser.parseString(TpchJson.of(report)).getAsJsonObject();

        JsonObject second = json.getAsJsonArray("queries").get(1).getAsJsonObject();
        assertEquals(160, second.get("warmMs").getAsDouble());
        assertEquals(80, second.get("duckDbOneThreadMs").getAsDouble());
        assertEquals("same", second.get("answer").getAsString());
        assertEquals(16_000, second.get("h2FirstMs").getAsDouble());
        assertEquals(20, second.get("firstSpeedup").getAsDouble());
        assertEquals(40, json.getAsJsonObject("geomean").get("warmMs").getAsDouble());
        assertTrue(json.getAsJsonObject("geomean").get("h2Capped").getAsBoolean());
    }

    @Test
    void theChartDrawsALossAsLongAsAWin() throws Exception {
        Document chart = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(TpchChart.of(report))));

        double win = number(chart, "//rect[@class='win']/@width");
        assertTrue(win > 50, "width " + win);
        assertEquals(win, number(chart, "//rect[@class='loss']/@width"));
        assertEquals(number(chart, "//rect[@class='win']/@x") - win, number(chart, "//rect[@class='loss']/@x"));
        assertEquals(1, number(chart, "count(//text[. = '>62.5x'])"));
        assertEquals(1, number(chart, "count(//text[. = 'Failed, and left out: q3'])"));
        assertEquals(1, number(chart, "count(//text[. = 'A <JVM> & more'])"));
    }

    private static double number(Document chart, String path) throws Exception {
        return Double.parseDouble(XPathFactory.newDefaultInstance().newXPath().evaluate(path, chart));
    }

    private static Measurement measurement(String name, double millis, double duckDbMillis, boolean capped) {
        return new Measurement(
                name,
                new Time(16e9, false),
                new Time(10e9, capped),
                5e6 * millis,
                Map.of(
                        Entrant.MILLRACE, 1e6 * millis,
                        Entrant.MILLRACE_ON_ONE_THREAD, 1.5e6 * millis,
                        Entrant.DUCKDB, 1e6 * duckDbMillis,
                        Entrant.DUCKDB_ON_ONE_THREAD, 2e6 * duckDbMillis),
                1,
                new Routing("engine", "", ReasonCode.MODE_ENGINE),
                Optional.empty());
    }
}
