package dev.millrace.driver.policy;

/** Who can answer a query. */
public enum Contender {
    /** The original text, in H2. */
    H2,
    /** The plan with the lowest cost, which may leave some or all of the work to H2. */
    CHEAPEST_PLAN,
    /** A plan that leaves nothing to H2, for when H2's costs are not to be trusted. */
    ENGINE_PLAN;

    /**
     * Whether its rows come in the order of the pages that are pinned to another.
     *
     * @param noCheaperPlan whether the cheapest way for these values is the original text, so that the engine stands in
     */
    public boolean servesPagesOf(Contender pin, boolean noCheaperPlan) {
        return this == pin || (this == ENGINE_PLAN && pin == CHEAPEST_PLAN && noCheaperPlan);
    }

    public boolean isPlan() {
        return this != H2;
    }
}
