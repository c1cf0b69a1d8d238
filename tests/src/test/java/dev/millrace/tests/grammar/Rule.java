package dev.millrace.tests.grammar;

/**
 * A topic of H2's help, or a line of the vocabulary.
 *
 * @param section that of the help; empty for the vocabulary
 * @param picking how the body's own alternatives are picked
 */
record Rule(String section, String name, Syntax body, Picking picking) {
    enum Picking {
        ANY,
        IN_TURN,
        SAME_THROUGHOUT
    }

    /** Whether it describes H2's language, and so has to be covered. The others only supply names and values. */
    boolean isTopic() {
        return !section.isEmpty();
    }

    boolean isFunction() {
        return section.contains("Functions");
    }
}
