package dev.millrace.cli.compare;

/**
 * What became of a statement.
 *
 * @param detail why, as a sentence without its full stop; empty if the kind says it all
 */
public record Verdict(Kind kind, String detail) {
    static final Verdict SAME = new Verdict(Kind.SAME, "");

    /** From the best to the worst. */
    public enum Kind {
        /** The same columns, rows and order. */
        SAME("same"),
        /** Different only where SQL leaves a choice, and shown to be one of the right answers. */
        EQUIVALENT("equivalent"),
        SKIPPED("skipped"),
        /** Neither shown to be right nor shown to be wrong. */
        UNCHECKED("unchecked"),
        /** H2 itself refused the query. */
        FAILED("FAILED"),
        DIFFERS("DIFFERS");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }

        boolean isAgreement() {
            return this == SAME || this == EQUIVALENT;
        }

        public boolean isProblem() {
            return this == FAILED || this == DIFFERS;
        }
    }

    static Verdict unchecked(String detail) {
        return new Verdict(Kind.UNCHECKED, detail);
    }

    static Verdict differs(String detail) {
        return new Verdict(Kind.DIFFERS, detail);
    }
}
