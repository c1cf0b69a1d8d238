package dev.millrace.planner.view;

import dev.millrace.planner.catalog.BaseTable;
import dev.millrace.planner.catalog.ForeignKey;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Equivalences;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.plan.Cte;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.property.Lineage;
import dev.millrace.planner.rewrite.RewriteContext;
import dev.millrace.planner.rewrite.Rewriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Drops an inner join to the parent of a foreign key, if nothing but the key is read of that. Each child row with a
 * key has one parent, unless it is an orphan: NOCHECK and SET REFERENTIAL_INTEGRITY let those in, and leave no trace.
 * So the join becomes an anti join with the orphans' keys. They are a kept result, which is normally empty.
 */
public final class ForeignKeyJoinElimination implements Rewriter {
    @Override
    public String description() {
        return "Drops an inner join to the parent table of a foreign key if only that key is read of it.";
    }

    @Override
    public Plan rewrite(Plan root, RewriteContext context) {
        if (Plans.find(root, ScanNode.class).stream()
                .allMatch(scan -> scan.table().foreignKeys().isEmpty())) {
            return root;
        }
        Eliminator eliminator = new Eliminator(context.symbols());
        Plan rewritten = eliminator.rewrite(root, context.resultColumns());
        for (Map.Entry<Cte, Plan> orphans : eliminator.definitions.entrySet()) {
            rewritten = new WithNode(orphans.getKey(), orphans.getValue(), rewritten);
        }
        return rewritten;
    }

    /**
     * A join along a foreign key.
     *
     * @param child the input of the block that has the referring columns
     * @param childColumns for each of the parent's key columns, the child's that is equal to it
     */
    private record Reference(
            Plan child, BaseTable childTable, ForeignKey key, ScanNode parent, Map<Symbol, Symbol> childColumns) {
        /** The value without the parent's columns, if the child's can stand in for all that it reads. */
        Optional<Scalar> value(Scalar scalar) {
            Map<Symbol, Symbol> identical = new HashMap<>(childColumns);
            identical
                    .entrySet()
                    .removeIf(
                            pair -> !pair.getKey().type().equals(pair.getValue().type())
                                    || !pair.getKey().type().kind().equalMeansIdentical());
            return without(scalar, identical);
        }

        /** The same for a conjunct. One that only compares is content with equal values. */
        Optional<Scalar> condition(Scalar conjunct) {
            if (Predicates.isSymbolEquality(conjunct)) {
                return without(conjunct, childColumns)
                        .map(Call.class::cast)
                        .map(equality -> equality.argument(0).equals(equality.argument(1))
                                ? Predicates.isNotNull(equality.argument(0))
                                : equality);
            }
            return Predicates.comparedSymbol(conjunct).isPresent() ? without(conjunct, childColumns) : value(conjunct);
        }

        private Optional<Scalar> without(Scalar scalar, Map<Symbol, Symbol> replacements) {
            return Optional.of(Scalars.substitute(scalar, replacements))
                    .filter(replaced -> !Scalars.readsAny(replaced, parent.outputs()));
        }
    }

    private static final class Eliminator extends BlockRewriter {
        final Map<Cte, Plan> definitions = new LinkedHashMap<>();
        private final SymbolAllocator symbols;

        Eliminator(SymbolAllocator symbols) {
            this.symbols = symbols;
        }

        @Override
        Optional<Plan> replaceBlock(JoinBlock block, List<Symbol> wanted) {
            for (Reference reference : references(block)) {
                List<Optional<Scalar>> conjuncts = Lists.map(block.conjuncts(), reference::condition);
                Optional<Map<Symbol, Scalar>> values =
                        RollUp.forAll(wanted, output -> reference.value(block.valueOf(output)));
                if (values.isPresent() && conjuncts.stream().allMatch(Optional::isPresent)) {
                    List<Plan> inputs = new ArrayList<>(block.inputs());
                    inputs.set(inputs.indexOf(reference.child()), withoutOrphans(reference));
                    inputs.remove(reference.parent());
                    return Optional.of(ProjectNode.of(
                            JoinBlock.join(inputs, Lists.map(conjuncts, Optional::orElseThrow)), values.get()));
                }
            }
            return Optional.empty();
        }

        private Plan withoutOrphans(Reference reference) {
            Orphans orphans = Orphans.of(
                    reference.childTable(), reference.key(), reference.parent().table(), symbols);
            definitions.put(orphans.cte(), orphans.definition());
            return orphans.removeFrom(
                    reference.child(), List.copyOf(reference.childColumns().values()), symbols);
        }

        private static List<Reference> references(JoinBlock block) {
            List<Reference> references = new ArrayList<>();
            Equivalences equal = new Equivalences(block.conjuncts());
            for (ScanNode parent :
                    Lists.filter(block.scans(), scan -> scan.table().constraintsHold())) {
                for (Plan child : Lists.filter(block.inputs(), input -> !parent.equals(input))) {
                    for (ScanNode scan : Plans.find(child, ScanNode.class)) {
                        scan.table().foreignKeys().stream()
                                .filter(key -> key.refersTo(parent.table())
                                        && parent.table().isUnique(key.parentColumns()))
                                .flatMap(key -> joinedBy(key, child, scan, parent, equal).stream())
                                .forEach(references::add);
                    }
                }
            }
            return references;
        }

        /** The reference, if the block equates each of the key's columns in a scan below the child with the parent's. */
        private static Optional<Reference> joinedBy(
                ForeignKey key, Plan child, ScanNode scan, ScanNode parent, Equivalences equal) {
            Map<Symbol, Symbol> childColumns = new LinkedHashMap<>();
            for (int index = 0; index < key.columns().size(); index++) {
                Optional<Lineage.Origin> stored =
                        scan.outputFor(key.columns().get(index)).map(column -> new Lineage.Origin(scan, column));
                parent.outputFor(key.parentColumns().get(index))
                        .filter(column -> stored.isPresent())
                        .ifPresent(column -> equal.classOf(column).stream()
                                .filter(other -> Lineage.origin(child, other).equals(stored))
                                .findFirst()
                                .ifPresent(other -> childColumns.put(column, other)));
            }
            return childColumns.size() == key.columns().size()
                    ? Optional.of(new Reference(child, scan.table(), key, parent, childColumns))
                    : Optional.empty();
        }
    }
}
