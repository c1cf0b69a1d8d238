package dev.millrace.planner.property;

import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.Optional;
import java.util.Set;

/** Traces a column back to the table that it comes from. */
public final class Lineage {
    private Lineage() {}

    /** A column as a scan reads it. */
    public record Origin(ScanNode scan, Symbol column) {
        public int position() {
            return scan.columnOf(column);
        }
    }

    /** The stored column whose values the symbol holds, apart from NULL padding. */
    public static Optional<Origin> origin(Plan plan, Symbol symbol) {
        if (plan instanceof ScanNode scan) {
            return scan.outputs().contains(symbol) ? Optional.of(new Origin(scan, symbol)) : Optional.empty();
        }
        if (plan instanceof ProjectNode project) {
            return project.assignments().get(symbol) instanceof Symbol source
                    ? origin(project.input(), source)
                    : Optional.empty();
        }
        for (Plan input : plan.inputs()) {
            if (input.outputs().contains(symbol)) {
                return origin(input, symbol);
            }
        }
        return Optional.empty();
    }

    /** Whether equal values of the column are identical: a stored NUMERIC has one scale, a stored CHAR one length. */
    public static boolean hasUniformValues(Plan plan, Symbol symbol) {
        SqlType type = symbol.type();
        if (type.kind() == TypeKind.OPAQUE) {
            return type.name().startsWith("INTERVAL")
                    || Set.of("UUID", "TIME", "ENUM", "BINARY VARYING", "JSON").contains(type.name());
        }
        return type.kind().equalMeansIdentical() || origin(plan, symbol).isPresent();
    }
}
