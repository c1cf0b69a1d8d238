package dev.millrace.planner.plan;

/**
 * What the query's hints ask for one table. It lives on the scan, and so survives every reordering.
 *
 * @param leadingPosition its place in a LEADING list, counted from 1; 0 if it is in none
 */
public record ScanHint(int leadingPosition, Algorithm algorithm) {
    public static final ScanHint NONE = new ScanHint(0, Algorithm.ANY);

    /** How the table should be joined. */
    public enum Algorithm {
        ANY,
        /** As the build side of a hash join. */
        HASH_JOIN,
        /** By look-ups in one of H2's indexes. */
        INDEX_JOIN
    }

    /** The hints on the scans of a plan, taken together. */
    public static ScanHint of(Plan plan) {
        ScanHint found = NONE;
        for (ScanNode scan : Plans.find(plan, ScanNode.class)) {
            found = found.orElse(scan.hint());
        }
        return found;
    }

    /** This hint, with the other's parts where it has none. */
    public ScanHint orElse(ScanHint other) {
        return new ScanHint(
                leadingPosition != 0 ? leadingPosition : other.leadingPosition,
                algorithm != Algorithm.ANY ? algorithm : other.algorithm);
    }
}
