package dev.millrace.planner.rewrite;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.ApplyNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.property.JoinGraph;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Lets a cluster of joins put out one column for each class of equal ones. In {@code SELECT c.id, o.customer ... ON c.id
 * = o.customer} the joins carry only c.id, and a projection above them copies it. Wrong across an outer join, which may
 * pad one of the two, and for types whose equal values can differ, as 1.0 and 1.00 do.
 */
public final class UnifyJoinOutputs implements Rewriter {
    @Override
    public String description() {
        return "Carries only one of several equal columns through the joins, and copies it above them.";
    }

    @Override
    public Plan rewrite(Plan root, RewriteContext context) {
        return new Visitor(context.symbols()).rewrite(root, new Reads(Set.copyOf(context.resultColumns()), Set.of()));
    }

    /**
     * The columns that are read further up.
     *
     * @param keys those of them that are sorted, grouped or joined by. They stay, since a scan may deliver them in order.
     */
    private record Reads(Set<Symbol> all, Set<Symbol> keys) {
        Reads below(Plan node) {
            Set<Symbol> read = Scalars.symbols(node.expressions());
            Set<Symbol> more = new HashSet<>(keys);
            more.addAll(node instanceof ProjectNode ? Set.of() : read);
            read.addAll(all);
            return new Reads(read, more);
        }
    }

    private static final class Visitor {
        private final SymbolAllocator symbols;

        Visitor(SymbolAllocator symbols) {
            this.symbols = symbols;
        }

        Plan rewrite(Plan plan, Reads reads) {
            if (plan instanceof WithNode with) {
                // A definition's columns are fixed by its readers, and by other queries if it is kept.
                return Plans.replaceInputs(with, List.of(with.definition(), rewrite(with.body(), reads)));
            }
            Plan rewritten = rewriteInputs(plan, reads);
            return JoinGraph.isCluster(plan) ? unified(rewritten, reads) : rewritten;
        }

        private Plan rewriteInputs(Plan plan, Reads reads) {
            if (plan instanceof ApplyNode || plan.inputs().isEmpty()) {
                return plan;
            }
            Reads below = reads.below(plan);
            boolean inCluster = JoinGraph.isCluster(plan);
            return Plans.mapInputs(
                    plan,
                    input -> inCluster && JoinGraph.isCluster(input)
                            ? rewriteInputs(input, below)
                            : rewrite(input, below));
        }

        private Plan unified(Plan cluster, Reads reads) {
            List<Symbol> outputs = Lists.filter(cluster.outputs(), reads.all()::contains);
            if (outputs.size() < 2 || reads.keys().containsAll(outputs)) {
                return cluster;
            }
            Map<Symbol, Scalar> values = Lists.zip(outputs, outputs);
            Map<Symbol, Symbol> hidden = new HashMap<>();
            for (List<Symbol> members : new JoinGraph(cluster).classes()) {
                List<Symbol> read = Lists.filter(members, values::containsKey);
                List<Symbol> keysFirst = Lists.union(Lists.filter(read, reads.keys()::contains), read);
                for (Symbol member : keysFirst) {
                    Symbol carried = keysFirst.get(0);
                    if (!member.equals(carried) && !reads.keys().contains(member) && isIdentical(member, carried)) {
                        values.put(member, carried);
                        hidden.put(member, symbols.copy(member));
                    }
                }
            }
            return hidden.isEmpty() ? cluster : ProjectNode.of(Plans.rename(cluster, hidden), values);
        }

        private static boolean isIdentical(Symbol first, Symbol second) {
            return first.type().equals(second.type()) && first.type().kind().equalMeansIdentical();
        }
    }
}
