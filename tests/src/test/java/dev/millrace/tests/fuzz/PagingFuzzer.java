package dev.millrace.tests.fuzz;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Pages through random queries, and counts whether that has put the routing to any test. */
final class PagingFuzzer {
    private static final int QUERIES_PER_ROUND = 20;
    private static final int MOST_FAILURES = 3;

    private final List<String> failures = new ArrayList<>();
    private int queries;
    private int unstableInH2;
    private int open;
    private int openOutsideH2;
    private int ordered;
    private int orderedOnSeveralRoutes;

    /** Plays until so many queries are read, and returns a script for each of the first failures. */
    String play(long firstSeed, int wanted) throws SQLException {
        for (long seed = firstSeed; queries < wanted && failures.size() < MOST_FAILURES; seed++) {
            playRound(seed);
        }
        return String.join("\n\n", failures);
    }

    /** Of the queries with an open order whose pages are stable in H2, those with a page that H2 did not run. */
    double percentOfOpenOutsideH2() {
        return 100.0 * openOutsideH2 / open;
    }

    /** A query with a total order may change its route between pages, so this shows that the changes take effect. */
    double percentOfOrderedOnSeveralRoutes() {
        return 100.0 * orderedOnSeveralRoutes / ordered;
    }

    @Override
    public String toString() {
        return "%d paged queries: %d unstable in H2, %d with an open order (%d outside H2), %d ordered (%d on several routes)"
                .formatted(queries, unstableInH2, open, openOutsideH2, ordered, orderedOnSeveralRoutes);
    }

    private void playRound(long seed) throws SQLException {
        try (Round round = new Round(seed)) {
            for (int count = 0; count < QUERIES_PER_ROUND; count++) {
                Dice own = new Dice(round.dice().seed());
                Round.Answered answered =
                        round.question(own, new Queries.Extras(own.percent(25), false), Queries::pageable);
                if (answered.h2().rows().size() < 2) {
                    continue;
                }
                Pager.Reading reading = new Pager(round.arena(), own, answered).read();
                count(answered, reading);
                if (reading.outcome() == Pager.Outcome.BROKEN) {
                    Trial trial = round.trial(answered.question(), Tuning.PLAIN);
                    failures.add(String.join(";\n", trial.setup()) + ";\n"
                            + ("Seed " + seed + ", " + trial.venue() + "\n" + reading.detail())
                                    .replaceAll("(?m)^", "-- "));
                    return;
                }
            }
        }
    }

    private void count(Round.Answered answered, Pager.Reading reading) {
        queries++;
        Set<String> routes = Set.copyOf(reading.routes());
        if (reading.outcome() == Pager.Outcome.UNSTABLE_IN_H2) {
            unstableInH2++;
        } else if (answered.question().sortedColumns()
                == answered.h2().columns().size()) {
            ordered++;
            orderedOnSeveralRoutes += routes.size() > 1 ? 1 : 0;
        } else {
            open++;
            openOutsideH2 += routes.equals(Set.of("h2")) ? 0 : 1;
        }
    }
}
