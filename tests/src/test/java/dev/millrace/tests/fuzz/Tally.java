package dev.millrace.tests.fuzz;

import dev.millrace.driver.policy.Step;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Counts the verdicts of a run. Routes count only for queries whose rows were compared. */
final class Tally {
    private static final int REASONS_SHOWN = 25;

    private final Map<Verdict.Kind, Integer> kinds = new EnumMap<>(Verdict.Kind.class);
    private final Map<String, Integer> routes = new TreeMap<>();
    private final Map<String, Integer> reasons = new TreeMap<>();
    private final Map<Step.Action, Integer> abandoned = new EnumMap<>(Step.Action.class);
    private int total;
    private int spills;
    private int merges;

    void add(Verdict verdict, Arena.Run run) {
        total++;
        run.abandoned().forEach(action -> abandoned.merge(action, 1, Integer::sum));
        kinds.merge(verdict.kind(), 1, Integer::sum);
        boolean compared = verdict.kind().comparedRows();
        if (compared) {
            routes.merge(verdict.route(), 1, Integer::sum);
            spills += run.spilled() && !verdict.route().equals("h2") ? 1 : 0;
            merges += run.merged() && !verdict.route().equals("h2") ? 1 : 0;
        }
        if (compared
                ? verdict.route().equals("h2")
                : !verdict.kind().isFailure() && !verdict.kind().isOpen()) {
            String reason = verdict.detail().replaceAll("(?s)[\"\n].*", "");
            reasons.merge((compared ? "h2" : verdict.kind()) + ": " + reason, 1, Integer::sum);
        }
    }

    int total() {
        return total;
    }

    double percentOn(String route) {
        return 100.0 * routes.getOrDefault(route, 0) / total;
    }

    double percentSpilled() {
        return 100.0 * spills / total;
    }

    double percentMerged() {
        return 100.0 * merges / total;
    }

    int abandoned(Step.Action action) {
        return abandoned.getOrDefault(action, 0);
    }

    double percentOf(Verdict.Kind kind) {
        return 100.0 * kinds.getOrDefault(kind, 0) / total;
    }

    @Override
    public String toString() {
        return total + " queries " + kinds + " " + routes + ", " + spills + " spilled, " + merges
                + " merged runs, abandoned " + abandoned
                + reasons.entrySet().stream()
                        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                        .limit(REASONS_SHOWN)
                        .map(entry -> "\n%8d %s".formatted(entry.getValue(), entry.getKey()))
                        .collect(Collectors.joining());
    }
}
