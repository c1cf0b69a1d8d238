package dev.millrace.planner.cost;

/** The time, in nanoseconds, that it takes to get rows from a server. The weights are those of loopback, the best case. */
public final class WireCosts {
    /** The round trips of one run: checking the schema twice, and preparing the statement that reads. */
    public static final double START_UP = 2_000_000;

    private static final double ROW = 400;
    private static final double VALUE = 200;

    private WireCosts() {}

    /** Writing, sending and decoding rows; nothing if the database is embedded. */
    public static double rows(double rows, int width, Statistics statistics) {
        return statistics.isRemote() ? rows * (ROW + VALUE * width) : 0;
    }

    public static double startUp(Statistics statistics) {
        return statistics.isRemote() ? START_UP : 0;
    }
}
