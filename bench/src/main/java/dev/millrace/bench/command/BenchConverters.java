package dev.millrace.bench.command;

import static dev.millrace.cli.command.Converters.number;
import static dev.millrace.cli.command.Converters.outputFile;
import static dev.millrace.cli.command.Converters.refusal;
import static dev.millrace.cli.command.Converters.wholeNumber;

import dev.millrace.bench.load.WebShop;
import dev.millrace.bench.tpch.TpchLoader;
import dev.millrace.bench.tpch.TpchQueries;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import picocli.CommandLine.ITypeConverter;

/** Checks the values of the options that only benchmarks have. */
final class BenchConverters {
    private BenchConverters() {}

    /** A TPC-H scale factor. */
    static final class TpchScale implements ITypeConverter<Double> {
        /** The largest that the specification lists. */
        private static final double MAX = 100_000;

        @Override
        public Double convert(String text) {
            return number(text, TpchLoader.MIN_SCALE, MAX);
        }
    }

    /** The size of the table on which functions are timed. */
    static final class FactRows implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 100, 100_000_000);
        }
    }

    /** Selects by name, in any case. */
    static final class NamePattern implements ITypeConverter<Pattern> {
        @Override
        public Pattern convert(String text) {
            try {
                return Pattern.compile(text, Pattern.CASE_INSENSITIVE);
            } catch (PatternSyntaxException e) {
                throw refusal(text, "a regular expression: " + e.getDescription());
            }
        }
    }

    /** The number of a TPC-H query, written as 7 or q7. */
    static final class TpchQueryNumber implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            String digits = text.strip().replaceFirst("^[qQ]", "");
            int number = digits.matches("\\d{1,2}") ? Integer.parseInt(digits) : 0;
            if (number < 1 || number > TpchQueries.COUNT) {
                throw refusal(text, "a TPC-H query; they are q1 to q" + TpchQueries.COUNT);
            }
            return number;
        }
    }

    /** The number of tables in a join. Below five, H2 may find the query too cheap to be planned. */
    static final class JoinedTables implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 5, 200);
        }
    }

    /** The size of the web shop. */
    static final class Purchases implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, WebShop.MIN_PURCHASES, WebShop.MAX_PURCHASES);
        }
    }

    /** A number of runs that may be 0. */
    static final class WarmUps implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0, 1_000_000);
        }
    }

    /** A number of threads, in the driver's range. */
    static final class Threads implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 1, 1024);
        }
    }

    /** A place for a database's files. */
    static final class Directory implements ITypeConverter<Path> {
        @Override
        public Path convert(String text) {
            Path path = Path.of(text).toAbsolutePath();
            if (!Files.isDirectory(path) || !Files.isWritable(path)) {
                throw refusal(text, "a writable directory");
            }
            if (path.toString().contains(";")) {
                throw refusal(path.toString(), "usable in a JDBC URL, as it has a semicolon");
            }
            return path;
        }
    }

    /** Where a chart may be written. */
    static final class SvgFile implements ITypeConverter<Path> {
        @Override
        public Path convert(String text) {
            return outputFile(text, "an .svg", "svg");
        }
    }
}
