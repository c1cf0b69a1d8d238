package dev.millrace.tests.grammar;

import java.sql.SQLException;

/** A query on which Millrace departs from H2. */
record Difference(Phrase query, Placement placement, Outcome outcome) {
    /** The same without the view, the options and the nested forms that play no part in it. */
    Difference reduced(Comparison comparison) throws SQLException {
        if (placement != Placement.STATEMENT) {
            Outcome alone = comparison.compare(query.sql(), Placement.STATEMENT);
            if (alone.kind() == Outcome.Kind.DIFFERENT) {
                return new Difference(query, Placement.STATEMENT, alone).reduced(comparison);
            }
        }
        for (Phrase simpler : query.simplifications().toList()) {
            Outcome other = comparison.compare(simpler.sql(), placement);
            if (other.kind() == Outcome.Kind.DIFFERENT) {
                return new Difference(simpler, placement, other).reduced(comparison);
            }
        }
        return this;
    }

    /** A script, with the two answers as a comment. */
    @Override
    public String toString() {
        String sql = query.sql().strip();
        String parameters = sql.contains("?") ? "parameters are " + Comparison.PARAMETER + "\n" : "";
        return placement.definition(sql).map(definition -> definition + ";\n").orElse("")
                + placement.statement(sql) + ";\n"
                + (parameters + outcome.detail()).replaceAll("(?m)^", "-- ");
    }
}
