package dev.millrace.planner.cost;

/** Falsifies estimates. No answer may depend on them, so tests use this to run plans that would otherwise never win. */
public interface Distortion {
    Distortion NONE = new Distortion() {};

    /** Whether the original text counts as dearer than any plan. */
    default boolean rulesOutOriginal() {
        return false;
    }

    /** The cost of one physical operator. */
    default double cost(double estimate) {
        return estimate;
    }

    /** One that errs as this does now, for good. All pages of a query are costed by that of the first. */
    default Distortion frozen() {
        return this;
    }

    /** The size of a table. */
    default double rowCount(double actual) {
        return actual;
    }
}
