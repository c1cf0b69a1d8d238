package dev.millrace.cli.command;

import dev.millrace.cli.console.Figures;
import dev.millrace.cli.load.WebShop;
import dev.millrace.cli.tpch.TpchLoader;
import dev.millrace.cli.tpch.TpchQueries;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Checks option values while they are parsed, so that bad input is refused before any work is done. */
final class Converters {
    private Converters() {}

    /** A TPC-H scale factor. */
    static final class TpchScale implements ITypeConverter<Double> {
        /** The largest that the specification lists. */
        private static final double MAX = 100_000;

        @Override
        public Double convert(String text) {
            // Java's parser alone would take NaN, 1f and hexadecimal too.
            double scale = text.matches("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?") ? Double.parseDouble(text) : 0;
            if (scale < TpchLoader.MIN_SCALE || scale > MAX) {
                throw refusal(
                        text, "a number from " + Figures.plain(TpchLoader.MIN_SCALE) + " to " + Figures.plain(MAX));
            }
            return scale;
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

    /** A number of runs. */
    static final class Runs implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 1, 1_000_000);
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

    /** A time limit, which H2 keeps as an int of milliseconds. */
    static final class Seconds implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return wholeNumber(text, 0, 1_000_000);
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

    /** Where a page may be written. */
    static final class HtmlFile implements ITypeConverter<Path> {
        @Override
        public Path convert(String text) {
            return outputFile(text, "an .html", "html?");
        }
    }

    /** Where figures may be written. */
    static final class JsonFile implements ITypeConverter<Path> {
        @Override
        public Path convert(String text) {
            return outputFile(text, "a .json", "json");
        }
    }

    /** Where a chart may be written. */
    static final class SvgFile implements ITypeConverter<Path> {
        @Override
        public Path convert(String text) {
            return outputFile(text, "an .svg", "svg");
        }
    }

    private static Path outputFile(String text, String kind, String suffixPattern) {
        Path path = Path.of(text);
        Path directory = path.toAbsolutePath().getParent();
        if (Files.isDirectory(path) || directory == null || !Files.isDirectory(directory)) {
            throw refusal(text, "a file in a directory that exists");
        }
        // With the name left out, the option takes the next argument, which may be the user's file of queries.
        if (Files.isRegularFile(path) && !text.matches("(?is).*\\." + suffixPattern)) {
            throw new TypeConversionException("'" + text + "' exists, and only " + kind + " file is overwritten");
        }
        if (!Files.isWritable(Files.exists(path) ? path : directory)) {
            throw refusal(text, "writable");
        }
        return path;
    }

    private static int wholeNumber(String text, int min, int max) {
        int number = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (number < min || number > max) {
            throw refusal(text, "a whole number from " + min + " to " + max);
        }
        return number;
    }

    private static TypeConversionException refusal(String text, String expected) {
        return new TypeConversionException("'" + text + "' is not " + expected);
    }
}
