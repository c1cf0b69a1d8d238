package dev.millrace.tests.fuzz;

import dev.millrace.tests.harness.Answer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Plays rounds. A round is one random database with a series of questions and writes, all decided by its seed. */
final class Fuzzer {
    static final int QUESTIONS_PER_ROUND = 100;

    private final Tally tally = new Tally();

    private record Answered(Question question, Answer h2) {}

    Tally tally() {
        return tally;
    }

    List<Finding> play(long seed) throws SQLException {
        Dice dice = new Dice(seed);
        Venue venue = Venue.random(dice);
        Tables tables = new Tables(dice, seed % 5 == 0);
        List<Finding> findings = new ArrayList<>();
        try (Arena arena = new Arena(venue)) {
            List<String> history = new ArrayList<>(arena.prepare(tables.setup()));
            List<TableRef> sources = withViews(tables.sources(), dice, arena, history);
            for (int count = 0; count < QUESTIONS_PER_ROUND; count++) {
                // Dice of its own, so that a time-out in H2 changes no other question of the round.
                Dice own = new Dice(dice.seed());
                Tuning tuning = Tuning.random(dice);
                Optional<Question> repeated = Optional.empty();
                if (dice.percent(9)) {
                    Tables.Change change = tables.change();
                    // Asked before and after the write, it meets stale columns, plans and results.
                    Question read = dice.percent(50)
                            ? Question.of(Fragment.of(change.read()))
                            : question(own, sources, Queries.Extras.NONE, arena).question();
                    history.addAll(arena.prepare(List.of(read.sql(), change.write())));
                    history.addAll(
                            arena.prepare(venue.onFile() && dice.percent(50) ? List.of("CHECKPOINT") : List.of()));
                    repeated = dice.percent(70) ? Optional.of(read) : repeated;
                    tuning = repeated.isPresent() && dice.percent(60) ? Tuning.PLAIN : tuning;
                }
                Answered answered = repeated.flatMap(question -> answered(question, arena))
                        .orElseGet(() ->
                                question(own, sources, new Queries.Extras(own.percent(25), own.percent(7)), arena));
                Verdict verdict = arena.ask(answered.question(), answered.h2(), tuning);
                tally.add(verdict, arena.spilled());
                if (verdict.kind().isFailure()) {
                    findings.add(new Finding(
                            seed, verdict, new Trial(venue, List.copyOf(history), tuning, answered.question())));
                }
            }
        }
        return findings;
    }

    /** @param history receives the statements that succeed */
    private static List<TableRef> withViews(List<TableRef> tables, Dice dice, Arena arena, List<String> history)
            throws SQLException {
        List<TableRef> sources = new ArrayList<>(tables);
        for (int views = dice.pick(List.of(0, 0, 1, 2)); views > 0; views--) {
            TypedQuery view = new Queries(dice, List.copyOf(sources), Queries.Extras.NONE, dice.between(1, 2)).view();
            String name = "v" + sources.size();
            if (history.addAll(arena.prepare(
                    List.of("CREATE VIEW " + name + " AS " + view.sql().sql())))) {
                sources.add(view.named(name));
                history.addAll(arena.prepare(
                        dice.percent(50) ? List.of("SET MILLRACE materialize = '" + name + "'") : List.of()));
            }
        }
        return sources;
    }

    /** Most random queries have no rows and some are invalid. Both hide faults, so they usually make way for another. */
    private static Answered question(Dice dice, List<TableRef> sources, Queries.Extras extras, Arena arena) {
        int blocks = dice.between(1, 6);
        while (true) {
            Optional<Answered> candidate = answered(new Queries(dice, sources, extras, blocks).question(), arena);
            if (candidate.isPresent() && (hasOutcome(candidate.get().h2()) || dice.percent(15))) {
                return candidate.get();
            }
        }
    }

    private static Optional<Answered> answered(Question question, Arena arena) {
        return arena.askH2(question).map(answer -> new Answered(question, answer));
    }

    private static boolean hasOutcome(Answer answer) {
        return !answer.rows().isEmpty() || answer.sqlState().matches("22...|90016|90053");
    }
}
