package dev.millrace.planner.template;

import dev.millrace.planner.expression.Scalar;
import java.util.List;

/**
 * What a template was planned from, apart from its row limit. On the same statistics, two plans of one basis have the
 * same join order and algorithms.
 */
public final class Basis {
    private final SlotLayout layout;
    private final Assumptions assumptions;

    Basis(SlotLayout layout, Assumptions assumptions) {
        this.layout = layout;
        this.assumptions = assumptions;
    }

    /** The values that it was planned with. */
    public List<Scalar> examples() {
        return layout.examples();
    }

    SlotLayout layout() {
        return layout;
    }

    Assumptions assumptions() {
        return assumptions;
    }
}
