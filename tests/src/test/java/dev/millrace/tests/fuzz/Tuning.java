package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.optimize.Passes;
import java.util.ArrayList;
import java.util.List;

/**
 * The settings of one query, which must not change its answer.
 *
 * @param noise seeds the errors in costs and statistics, and the deadlines; 0 for none
 */
record Tuning(String mode, int threads, List<String> disabled, long noise, Shortage memory) {
    static final Tuning PLAIN = new Tuning("engine", 1, List.of(), 0, Shortage.NONE);

    /** Without these the query could only fall back to H2. */
    private static final List<String> OPTIONAL_RULES = Lists.filter(Passes.names(), name -> !name.endsWith("Subquery"));

    static Tuning random(Dice dice) {
        boolean auto = dice.percent(30);
        List<String> disabled = dice.percent(35) ? dice.several(1, 6, () -> dice.pick(OPTIONAL_RULES)) : List.of();
        return new Tuning(
                auto ? "auto" : "engine",
                dice.between(1, 3),
                disabled,
                auto || dice.percent(60) ? dice.seed() : 0,
                Shortage.random(dice));
    }

    Tuning inMode(String other) {
        return new Tuning(other, threads, disabled, noise, memory);
    }

    List<String> statements() {
        return List.of(
                "SET MILLRACE mode = " + mode,
                "SET MILLRACE threads = " + threads,
                "SET MILLRACE disable = '" + String.join(",", disabled) + "'");
    }

    List<Tuning> simplerForms() {
        List<Tuning> forms = new ArrayList<>(List.of(
                PLAIN,
                new Tuning(mode, 1, disabled, noise, memory),
                new Tuning(mode, threads, disabled, 0, memory),
                new Tuning(mode, threads, disabled, noise, Shortage.NONE)));
        for (String rule : disabled) {
            forms.add(new Tuning(mode, threads, Lists.filter(disabled, other -> !other.equals(rule)), noise, memory));
        }
        return Lists.filter(forms, form -> !form.equals(this));
    }
}
