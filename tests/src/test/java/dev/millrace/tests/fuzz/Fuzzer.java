package dev.millrace.tests.fuzz;

import java.sql.SQLException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** Plays rounds, each with a series of questions and writes. */
final class Fuzzer {
    static final int QUESTIONS_PER_ROUND = 100;

    private static final int QUESTIONS_PER_PROGRESS_LINE = 10_000;

    private final Tally tally = new Tally();
    private final int openPercent;
    private final UnaryOperator<Tuning> adjustment;

    /**
     * @param openPercent the share of the queries that may leave choices open
     * @param adjustment changes each query's random settings
     */
    Fuzzer(int openPercent, UnaryOperator<Tuning> adjustment) {
        this.openPercent = openPercent;
        this.adjustment = adjustment;
    }

    Tally tally() {
        return tally;
    }

    /** Plays until so many questions are asked, and returns a shrunk script for each kind of failure. */
    String play(long firstSeed, int questions) throws SQLException {
        // A fault that fails most queries must not keep the shrinker busy for hours.
        int mostFindings = questions / 1000 + 1;
        int findings = 0;
        Set<String> kinds = new HashSet<>();
        StringJoiner reports = new StringJoiner("\n\n");
        for (long seed = firstSeed; tally.total() < questions && findings < mostFindings; seed++) {
            Optional<Finding> found = playRound(seed);
            Finding shrunk = found.isPresent() ? found.get().shrunk() : null;
            findings += shrunk == null ? 0 : 1;
            if (shrunk != null && kinds.add(shrunk.kind())) {
                // A long run should not have to end before its first finding can be read.
                System.out.println(shrunk.report());
                reports.add(shrunk.report());
            }
            if (tally.total() % QUESTIONS_PER_PROGRESS_LINE == 0) {
                System.out.printf("%d queries, %d findings%n", tally.total(), findings);
            }
        }
        return reports.toString();
    }

    /** Returns the first failure. */
    private Optional<Finding> playRound(long seed) throws SQLException {
        Optional<Finding> first = Optional.empty();
        try (Round round = new Round(seed)) {
            Dice dice = round.dice();
            for (int count = 0; count < QUESTIONS_PER_ROUND; count++) {
                // Dice of its own, so that a time-out in H2 changes no other question of the round.
                Dice own = new Dice(dice.seed());
                Tuning random = Tuning.random(dice);
                Optional<Question> repeated = dice.percent(9) ? write(round, own) : Optional.empty();
                Tuning tuning = adjustment.apply(repeated.isPresent() && dice.percent(60) ? Tuning.PLAIN : random);
                Round.Answered answered = repeated.flatMap(round::answered)
                        .orElseGet(() -> round.question(
                                own, new Queries.Extras(own.percent(25), own.percent(openPercent)), Queries::question));
                Verdict verdict = round.arena().ask(answered.question(), answered.h2(), tuning);
                tally.add(verdict, round.arena().lastRun());
                if (verdict.kind().isFailure() && first.isEmpty()) {
                    first = Optional.of(new Finding(seed, verdict, round.trial(answered.question(), tuning)));
                }
            }
        }
        return first;
    }

    /** Changes a table, and often returns the query that was asked just before, to be asked again. */
    private static Optional<Question> write(Round round, Dice own) throws SQLException {
        Tables.Change change = round.change();
        Question read = round.dice().percent(50)
                ? Question.of(Fragment.of(change.read()))
                : round.question(own, Queries.Extras.NONE, Queries::question).question();
        round.writeAfter(read, change);
        return round.dice().percent(70) ? Optional.of(read) : Optional.empty();
    }
}
