package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * UNION ALL: the rows of each input in turn. The other set operations are bound to this, DISTINCT and joins.
 *
 * @param sources for each input, the symbol that feeds each output
 */
public record UnionNode(List<Plan> inputs, List<Symbol> outputs, List<List<Symbol>> sources) implements Plan {
    /** Maps the outputs to their sources in one input. */
    public Map<Symbol, Symbol> mapping(int input) {
        return Lists.zip(outputs, sources.get(input));
    }

    /** One input under the union's own column names. */
    public Plan branch(int input) {
        return ProjectNode.of(inputs.get(input), mapping(input));
    }

    @Override
    public Plan withInputs(List<Plan> replacements) {
        return new UnionNode(replacements, outputs, sources);
    }

    @Override
    public List<Scalar> expressions() {
        List<Scalar> read = new ArrayList<>();
        sources.forEach(read::addAll);
        return read;
    }

    @Override
    public Plan renamed(Renaming renaming) {
        return new UnionNode(inputs, renaming.symbols(outputs), Lists.map(sources, renaming::symbols));
    }
}
