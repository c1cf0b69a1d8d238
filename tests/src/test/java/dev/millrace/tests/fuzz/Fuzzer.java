package dev.millrace.tests.fuzz;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Plays rounds. A round is one random database with a series of questions and writes, all decided by its seed. */
final class Fuzzer {
    static final int QUESTIONS_PER_ROUND = 100;

    private final Tally tally = new Tally();

    /** A failure as it was found, before shrinking. */
    record Finding(long seed, int number, Verdict verdict, Trial trial) {
        String report() throws SQLException {
            return "-- Seed %d, query %d: %s on route %s%n%s"
                    .formatted(
                            seed,
                            number,
                            verdict.kind(),
                            verdict.route(),
                            Shrinker.shrink(trial, verdict.kind()).report());
        }
    }

    Tally tally() {
        return tally;
    }

    List<Finding> play(long seed) throws SQLException {
        Dice dice = new Dice(seed);
        Arena.Sizes sizes = Arena.Sizes.random(dice);
        Tables tables = new Tables(dice, seed % 5 == 0);
        List<Finding> findings = new ArrayList<>();
        try (Arena arena = new Arena(sizes)) {
            List<String> history = new ArrayList<>(arena.prepare(tables.setup()));
            List<TableRef> sources = new ArrayList<>(tables.sources());
            for (int views = dice.pick(List.of(0, 0, 1, 2)); views > 0; views--) {
                TypedQuery view = new Queries(dice, List.copyOf(sources), false, dice.between(1, 2)).view();
                String name = "v" + sources.size();
                if (history.addAll(arena.prepare(
                        List.of("CREATE VIEW " + name + " AS " + view.sql().sql())))) {
                    sources.add(view.named(name));
                    history.addAll(arena.prepare(
                            dice.percent(50) ? List.of("SET MILLRACE materialize = '" + name + "'") : List.of()));
                }
            }
            for (int count = 0; count < QUESTIONS_PER_ROUND; count++) {
                Question question = question(dice, sources, arena);
                if (dice.percent(8)) {
                    Tables.Change change = tables.change();
                    history.addAll(arena.prepare(List.of(change.read(), change.write())));
                    question = dice.percent(50) ? new Question(Fragment.of(change.read()), 0, "") : question;
                }
                Tuning tuning = Tuning.random(dice);
                Verdict verdict = arena.ask(question, tuning);
                tally.add(verdict);
                if (verdict.kind().isFailure()) {
                    findings.add(new Finding(
                            seed, tally.total(), verdict, new Trial(sizes, List.copyOf(history), tuning, question)));
                }
            }
        }
        return findings;
    }

    /** Most random queries have no rows, and those hide faults. So such a query usually has to make way for another. */
    private static Question question(Dice dice, List<TableRef> sources, Arena arena) {
        boolean parameters = dice.percent(25);
        int blocks = dice.between(1, 6);
        Question question;
        do {
            question = new Queries(dice, sources, parameters, blocks).question();
        } while (dice.percent(85) && arena.isEmptyInH2(question));
        return question;
    }
}
