package dev.millrace.tests.fuzz;

import dev.millrace.tests.harness.Answer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One random database with its tables and views, decided by a seed. */
final class Round implements AutoCloseable {
    private final Dice dice;
    private final Venue venue;
    private final Tables tables;
    private final Arena arena;
    private final List<TableRef> sources;
    private final List<String> history = new ArrayList<>();

    record Answered(Question question, Answer h2) {}

    Round(long seed) throws SQLException {
        dice = new Dice(seed);
        venue = Venue.random(dice);
        tables = new Tables(dice, seed % 5 == 0);
        sources = new ArrayList<>(tables.sources());
        arena = new Arena(venue);
        run(tables.setup());
        createViews();
    }

    Dice dice() {
        return dice;
    }

    Arena arena() {
        return arena;
    }

    Tables.Change change() {
        return tables.change();
    }

    /** Runs a query and then a write, which leaves stale columns, plans and results behind. */
    void writeAfter(Question read, Tables.Change change) throws SQLException {
        run(List.of(read.sql(), change.write()));
        if (venue.onFile() && dice.percent(50)) {
            run(List.of("CHECKPOINT"));
        }
    }

    /** Most random queries have no rows and some are invalid. Both hide faults, so they usually make way for another. */
    Answered question(Dice own, Queries.Extras extras, Function<Queries, Question> kind) {
        int blocks = own.between(1, 6);
        while (true) {
            Optional<Answered> candidate = answered(kind.apply(new Queries(own, sources, extras, blocks)));
            if (candidate.isPresent() && (hasOutcome(candidate.get().h2()) || own.percent(15))) {
                return candidate.get();
            }
        }
    }

    /** Empty if H2 gives up. */
    Optional<Answered> answered(Question question) {
        return arena.askH2(question).map(answer -> new Answered(question, answer));
    }

    /** The question in the database as it is now. */
    Trial trial(Question question, Tuning tuning) {
        return new Trial(venue, List.copyOf(history), tuning, question);
    }

    @Override
    public void close() throws SQLException {
        arena.close();
    }

    private void createViews() throws SQLException {
        for (int views = dice.pick(List.of(0, 0, 1, 2)); views > 0; views--) {
            TypedQuery view = new Queries(dice, List.copyOf(sources), Queries.Extras.NONE, dice.between(1, 2)).view();
            String name = "v" + sources.size();
            // In some modes H2 creates a view whose text it then cannot read.
            if (run(List.of("CREATE VIEW " + name + " AS " + view.sql().sql()))
                    && run(List.of("EXPLAIN SELECT c0 FROM " + name))) {
                sources.add(view.named(name));
                run(dice.percent(50) ? List.of("SET MILLRACE materialize = '" + name + "'") : List.of());
            }
        }
    }

    /** Tells whether any statement succeeded. */
    private boolean run(List<String> statements) throws SQLException {
        return history.addAll(arena.prepare(statements));
    }

    private static boolean hasOutcome(Answer answer) {
        return !answer.rows().isEmpty() || answer.sqlState().matches("22...|90016|90053");
    }
}
