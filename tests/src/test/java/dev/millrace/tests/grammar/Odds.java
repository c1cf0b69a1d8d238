package dev.millrace.tests.grammar;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Learns which alternatives lead to queries that are worth running, such as the types that a function takes. */
final class Odds {
    private static final double LEAST = 0.02;
    private static final double LEARNING_RATE = 0.15;
    private static final double UNTRIED = 0.6;
    /** Most options of a query are better left out, or few queries would be valid. */
    private static final double ABSENT_OPTION = 4;

    /** An alternative, and the topic on whose behalf it was picked. */
    record Pick(Rule subject, Syntax alternative) {}

    private final Map<Pick, Double> successRates = new HashMap<>();

    Syntax pick(Rule subject, List<Syntax> alternatives, Random random) {
        Syntax picked = alternatives.get(0);
        double total = 0;
        for (Syntax alternative : alternatives) {
            double weight = LEAST + successRates.getOrDefault(new Pick(subject, alternative), UNTRIED);
            if (alternative instanceof Syntax.Sequence && alternative.parts().isEmpty()) {
                weight *= ABSENT_OPTION;
            }
            total += weight;
            if (random.nextDouble() * total < weight) {
                picked = alternative;
            }
        }
        return picked;
    }

    void learn(Collection<Pick> picks, boolean succeeded) {
        for (Pick pick : picks) {
            double rate = successRates.getOrDefault(pick, UNTRIED);
            successRates.put(pick, rate + LEARNING_RATE * ((succeeded ? 1 : 0) - rate));
        }
    }
}
