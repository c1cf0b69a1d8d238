package dev.millrace.planner.plan;

/**
 * What the query's hints ask for one table. It lives on the scan, and so survives every reordering.
 *
 * @param leadingList the number of the LEADING hint that names it, which is lower for an inner one; 0 for none
 * @param leadingPosition its place in that list, counted from 1
 */
public record ScanHint(int leadingList, int leadingPosition, Algorithm algorithm) {
    public static final ScanHint NONE = new ScanHint(0, 0, Algorithm.ANY);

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
        ScanHint leading = leadingList != 0 ? this : other;
        return new ScanHint(
                leading.leadingList, leading.leadingPosition, algorithm != Algorithm.ANY ? algorithm : other.algorithm);
    }
}
