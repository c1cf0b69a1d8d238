package dev.millrace.planner.rewrite;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.plan.HintScope;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ScanHint;
import dev.millrace.planner.plan.ScanNode;
import dev.millrace.planner.syntax.Hint;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Attaches each hint to the scans that it names, inner scope first. A hint with an unknown alias is discarded, and
 * none enters a CTE or view. Cascades follows them where that is legal.
 */
public final class HintsPropagator implements Rewriter {
    @Override
    public String description() {
        return "Attaches LEADING, HASH_JOIN and INDEX_JOIN hints to the tables that they name.";
    }

    @Override
    public Plan rewrite(Plan root, RewriteContext context) {
        IdentityHashMap<Plan, ScanHint> hints = new IdentityHashMap<>();
        int number = 0;
        for (HintScope scope : context.query().hints()) {
            for (Hint hint : Hint.parse(scope.text())) {
                number++;
                List<List<ScanNode>> tables = Lists.map(hint.arguments(), alias -> scans(alias, scope));
                if (tables.stream().noneMatch(List::isEmpty)
                        && Lists.distinct(hint.arguments()).size() == tables.size()) {
                    for (int position = 0; position < tables.size(); position++) {
                        ScanHint asked = meaning(hint, number, position);
                        tables.get(position).forEach(scan -> hints.merge(scan, asked, ScanHint::orElse));
                    }
                }
            }
        }
        return Plans.transformUp(
                root,
                node -> hints.containsKey(node) ? ((ScanNode) node).withHint(requireNonNull(hints.get(node))) : node);
    }

    private static ScanHint meaning(Hint hint, int number, int position) {
        return switch (hint.name()) {
            case "LEADING" -> new ScanHint(number, position + 1, ScanHint.Algorithm.ANY);
            case "HASH_JOIN", "INDEX_JOIN" -> new ScanHint(0, 0, ScanHint.Algorithm.valueOf(hint.name()));
            default -> ScanHint.NONE;
        };
    }

    /** A table of the block itself, with all below it if it is derived, or else one inside a derived table. */
    private static List<ScanNode> scans(String alias, HintScope scope) {
        // A hint's names are in upper case, whatever the database does with names.
        Optional<Plan> own = Optional.ofNullable(scope.tables().get(alias))
                .or(() -> scope.tables().entrySet().stream()
                        .filter(table -> table.getKey().equalsIgnoreCase(alias))
                        .map(Map.Entry::getValue)
                        .findFirst());
        if (own.isPresent()) {
            return Plans.find(own.get(), ScanNode.class);
        }
        return scope.tables().values().stream()
                .flatMap(table -> Plans.find(table, ScanNode.class).stream())
                .filter(scan -> scan.alias().equalsIgnoreCase(alias))
                .toList();
    }
}
