package dev.millrace.tests.fuzz;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Takes away from a failing trial whatever it can while the same kind of failure remains. */
final class Shrinker {
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    private final Verdict.Kind kind;
    private Trial best;
    private final long deadline = System.nanoTime() + PATIENCE.toNanos();

    private Shrinker(Trial trial, Verdict.Kind kind) {
        this.best = trial;
        this.kind = kind;
    }

    static Trial shrink(Trial trial, Verdict.Kind kind) throws SQLException {
        Shrinker shrinker = new Shrinker(trial, kind);
        Trial before;
        do {
            before = shrinker.best;
            shrinker.shrinkSettings();
            shrinker.shrinkQuery();
            shrinker.shrinkSetup();
        } while (!shrinker.best.equals(before));
        return shrinker.best;
    }

    private void shrinkSettings() throws SQLException {
        for (Venue venue : best.venue().simplerForms()) {
            if (accept(new Trial(venue, best.setup(), best.tuning(), best.question()))) {
                break;
            }
        }
        for (Tuning tuning : best.tuning().simplerForms()) {
            if (accept(new Trial(best.venue(), best.setup(), tuning, best.question()))) {
                return;
            }
        }
    }

    private void shrinkSetup() throws SQLException {
        for (int span = best.setup().size() / 2; span > 0; span /= 2) {
            for (int end = best.setup().size(); end >= span; end -= span) {
                List<String> rest = new ArrayList<>(best.setup());
                rest.subList(end - span, end).clear();
                accept(new Trial(best.venue(), rest, best.tuning(), best.question()));
            }
        }
    }

    /** All forms of the query are tried in one database, as building it takes longest. */
    private void shrinkQuery() throws SQLException {
        try (Arena arena = new Arena(best.venue())) {
            arena.prepare(best.setup());
            if (kind != Verdict.Kind.WRONG_ORDER) {
                accept(arena, best.question().withoutEnding());
            }
            int position = 0;
            while (position < best.question().body().descendants().size()) {
                position += simplify(arena, best.question().body().descendants().get(position)) ? 0 : 1;
            }
        }
    }

    private boolean simplify(Arena arena, Fragment part) throws SQLException {
        Question question = best.question();
        // A query within the outermost one makes no promise of order.
        if (part == question.body() && question.sortedColumns() > 0) {
            return false;
        }
        for (Fragment simpler : part.simplerForms()) {
            Fragment body = question.body().replace(part, simpler);
            if (body.sql().length() < question.body().sql().length() && accept(arena, question.withBody(body))) {
                return true;
            }
        }
        return false;
    }

    private boolean accept(Arena arena, Question question) throws SQLException {
        boolean fails = System.nanoTime() < deadline
                && arena.ask(question, best.tuning()).kind() == kind;
        best = fails ? new Trial(best.venue(), best.setup(), best.tuning(), question) : best;
        return fails;
    }

    private boolean accept(Trial trial) throws SQLException {
        boolean fails = System.nanoTime() < deadline && trial.run().kind() == kind;
        best = fails ? trial : best;
        return fails;
    }
}
