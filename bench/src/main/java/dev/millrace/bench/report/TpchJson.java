package dev.millrace.bench.report;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.millrace.cli.measure.Averages;
import dev.millrace.cli.measure.Entrant;
import dev.millrace.cli.measure.Measurement;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A run's figures as JSON. docs/cli.md lists the members. */
public final class TpchJson {
    private static final MathContext DIGITS = new MathContext(5);

    /** Those that a query has, and of which the geometric mean is given. */
    private static final List<Figure> FIGURES = List.of(
            Figure.millis("h2FirstMs", Entrant.MILLRACE, Measurement::h2FirstNanos),
            Figure.millis("h2Ms", Entrant.MILLRACE, Measurement::h2WarmNanos),
            Figure.millis("firstMs", Entrant.MILLRACE, Measurement::firstNanos),
            Figure.median("warmMs", Entrant.MILLRACE),
            Figure.median("oneThreadMs", Entrant.MILLRACE_ON_ONE_THREAD),
            Figure.median("duckDbMs", Entrant.DUCKDB),
            Figure.median("duckDbOneThreadMs", Entrant.DUCKDB_ON_ONE_THREAD),
            new Figure("speedup", Entrant.MILLRACE, Measurement::speedup),
            new Figure("firstSpeedup", Entrant.MILLRACE, Measurement::firstSpeedup),
            new Figure("scaling", Entrant.MILLRACE_ON_ONE_THREAD, Measurement::scaling),
            new Figure("shareOfDuckDb", Entrant.DUCKDB, Measurement::shareOfDuckDb));

    private record Figure(String name, Entrant needs, ToDoubleFunction<Measurement> value) {
        static Figure millis(String name, Entrant needs, ToDoubleFunction<Measurement> nanos) {
            return new Figure(name, needs, measurement -> nanos.applyAsDouble(measurement) / 1e6);
        }

        static Figure median(String name, Entrant entrant) {
            return millis(name, entrant, measurement -> measurement.nanos(entrant));
        }
    }

    private TpchJson() {}

    public static String of(TpchReport report) {
        JsonObject json = new JsonObject();
        json.add("environment", array(report.environment()));
        TpchReport.Setup setup = report.setup();
        json.addProperty("scale", setup.scale());
        json.addProperty("storage", setup.inMemory() ? "memory" : "file");
        json.addProperty("threads", setup.threads());
        json.addProperty("warmUps", setup.limits().warmUps());
        json.addProperty("runs", setup.limits().runs());
        json.addProperty("settled", setup.limits().settles());
        json.addProperty("h2CapSeconds", setup.limits().h2CapSeconds());
        JsonArray queries = new JsonArray();
        report.measurements().forEach(measurement -> queries.add(query(measurement)));
        json.add("queries", queries);
        json.add("failed", array(report.failed()));
        JsonObject geomean = new JsonObject();
        addFigures(geomean, report.measurements());
        json.add("geomean", geomean);
        json.add("size", size(report.footprint()));
        return new GsonBuilder()
                        .setPrettyPrinting()
                        .disableHtmlEscaping()
                        .create()
                        .toJson(json) + "\n";
    }

    private static JsonArray array(List<String> texts) {
        JsonArray array = new JsonArray();
        texts.forEach(array::add);
        return array;
    }

    private static JsonObject query(Measurement measurement) {
        JsonObject json = new JsonObject();
        json.addProperty("name", measurement.query());
        json.addProperty("rows", measurement.rowCount());
        json.addProperty("route", measurement.routing().route());
        json.addProperty("answer", measurement.verdict());
        addFigures(json, List.of(measurement));
        return json;
    }

    private static void addFigures(JsonObject json, List<Measurement> measurements) {
        json.addProperty("h2Capped", measurements.stream().anyMatch(Measurement::isH2WarmCapped));
        json.addProperty("h2FirstCapped", measurements.stream().anyMatch(Measurement::isH2FirstCapped));
        for (Figure figure : FIGURES) {
            if (measurements.get(0).has(figure.needs())) {
                double mean = Averages.geometricMean(measurements, figure.value());
                json.addProperty(figure.name(), new BigDecimal(mean, DIGITS).doubleValue());
            }
        }
    }

    private static JsonObject size(TpchReport.Footprint footprint) {
        JsonObject json = new JsonObject();
        footprint.h2().ifPresent(heap -> {
            json.addProperty("h2RowBytes", heap.rows());
            json.addProperty("h2BytesWithIndexes", heap.withIndexes());
        });
        json.addProperty("usedColumns", footprint.usedColumns().columns());
        json.addProperty("usedBytes", footprint.usedColumns().bytes());
        json.addProperty("allColumns", footprint.allColumns().columns());
        json.addProperty("allBytes", footprint.allColumns().bytes());
        return json;
    }
}
