package dev.millrace.planner.plan;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/**
 * Describes a result that outlives its query. It serves another query only if that sees the same rows in its tables.
 *
 * @param schema that of the view, or of the table that has the foreign key
 * @param key equal for two definitions only if they give the same columns from the same tables
 * @param columns the outputs of the definition, in the order in which they are kept
 * @param tables all that the definition reads
 * @param constants its expressions without columns. They may depend on the clock, so their values must match too.
 */
public record KeptResult(
        Origin origin,
        String schema,
        String name,
        List<?> key,
        List<Symbol> columns,
        List<BaseTable> tables,
        List<Scalar> constants,
        Refresh refresh) {
    /** Why a result is kept. */
    public enum Origin {
        /** The user has named a view. */
        VIEW(0.02),
        /** It lists the values of a foreign key that have no parent row, and so is expected to be empty. */
        ORPHANS(0.25);

        private final double chargedShare;

        Origin(double chargedShare) {
            this.chargedShare = chargedShare;
        }

        /**
         * How much of the cost of computing the result one query is charged. It does not depend on whether the result
         * is there, because a plan is used again after its tables have changed. Naming a view says that it is read far
         * more often than its tables are written; nobody has said so of a foreign key.
         */
        public double chargedShare() {
            return chargedShare;
        }
    }
}
