package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.List;

/**
 * Says that its input runs on several threads, and how their rows come together for the operator above. A pipeline
 * without one runs on the statement's own thread. No exchange changes the rows or their order.
 *
 * @param keys for REPARTITION, the columns whose equal values must meet on one thread
 */
public record ExchangeNode(Plan input, Kind kind, List<Symbol> keys) implements UnaryPlan {
    /** How the rows come together. */
    public enum Kind {
        /** Each thread's partial result is merged into one, in the order of the input. */
        GATHER,
        /** The rows are dealt out by a hash of the keys, so that each thread has whole groups and nothing is merged. */
        REPARTITION
    }

    @Override
    public Plan withInput(Plan replacement) {
        return new ExchangeNode(replacement, kind, keys);
    }

    @Override
    public List<Scalar> expressions() {
        return List.copyOf(keys);
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new ExchangeNode(input, kind, renaming.symbols(keys));
    }
}
