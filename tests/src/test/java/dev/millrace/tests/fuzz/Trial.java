package dev.millrace.tests.fuzz;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** All that it takes to ask one question again in a new database. */
record Trial(Venue venue, List<String> setup, Tuning tuning, Question question) {
    Verdict run() throws SQLException {
        try (Arena arena = new Arena(venue)) {
            arena.prepare(setup);
            return arena.ask(question, tuning);
        }
    }

    /** A script, with both answers and the plan as comments. */
    String report() throws SQLException {
        try (Arena arena = new Arena(venue)) {
            List<String> statements = new ArrayList<>(arena.prepare(setup));
            Verdict verdict = arena.ask(question, tuning);
            if (!tuning.equals(Tuning.PLAIN)) {
                statements.addAll(tuning.statements());
            }
            statements.add(question.sql());
            String notes = "%s, parameters %s, noise %d, %s, %s%n%s%n%s"
                    .formatted(
                            verdict.kind(),
                            question.body().parameters(),
                            tuning.noise(),
                            tuning.memory(),
                            venue,
                            verdict.detail(),
                            arena.explain(question, tuning));
            return String.join(";\n", statements) + ";\n" + notes.replaceAll("(?m)^", "-- ");
        }
    }
}
