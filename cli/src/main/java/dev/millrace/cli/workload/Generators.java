package dev.millrace.cli.workload;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;

/** The functions with which a script generates rows. Each value depends only on the row's number and a salt. */
public final class Generators {
    private static final List<String> NAMES = List.of("pick", "skewed", "word", "guid");

    private static final List<String> WORDS = List.of(("amber Basalt cedar Delta ember fjord Granite harbor indigo"
                    + " juniper Kestrel lagoon meadow Nickel orchid pebble quartz Russet saffron timber Umber velvet"
                    + " walnut Yarrow zephyr Müller café steel cotton")
            .split(" "));

    private Generators() {}

    /** Runs statements in which these functions exist. */
    public static void run(List<String> script, Connection h2, Consumer<String> starting) throws SQLException {
        try (Statement statement = h2.createStatement()) {
            for (String name : NAMES) {
                statement.execute("CREATE ALIAS IF NOT EXISTS " + name + " DETERMINISTIC FOR '"
                        + Generators.class.getName() + "." + name + "'");
            }
            for (String sql : script) {
                starting.accept(sql);
                statement.execute(sql);
            }
            statement.execute("ANALYZE");
            // Writing a file's last pages is no part of the first query.
            statement.execute("CHECKPOINT");
        }
    }

    /** Evenly spread from 0 to below the bound. */
    public static long pick(long row, int salt, long bound) {
        return random(row, salt).nextLong(bound);
    }

    /** From 0 to below the bound, with half of the values in the lowest eighth. */
    public static long skewed(long row, int salt, long bound) {
        double even = random(row, salt).nextDouble();
        return (long) (even * even * even * (double) bound);
    }

    public static String word(long row, int salt) {
        return WORDS.get((int) pick(row, salt, WORDS.size()));
    }

    public static UUID guid(long row, int salt) {
        SplittableRandom random = random(row, salt);
        return new UUID(random.nextLong(), random.nextLong());
    }

    private static SplittableRandom random(long row, int salt) {
        return new SplittableRandom(row * 1009 + salt);
    }
}
