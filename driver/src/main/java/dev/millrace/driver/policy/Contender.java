package dev.millrace.driver.policy;

/** Who can answer a query. */
public enum Contender {
    /** The original text, in H2. */
    H2,
    /** The plan with the lowest cost, which may leave some or all of the work to H2. */
    CHEAPEST_PLAN,
    /** A plan that leaves nothing to H2, for when H2's costs are not to be trusted. */
    ENGINE_PLAN;

    public boolean isPlan() {
        return this != H2;
    }
}
