package dev.millrace.bench.command;

import static dev.millrace.bench.Benchmarks.run;

import dev.millrace.bench.load.QuickQuery;
import dev.millrace.cli.Invocation;
import dev.millrace.cli.command.FaultyDriver;
import org.junit.jupiter.api.Test;

class LossesCommandTest {
    @Test
    void timesEveryQueryAndChecksItsAnswers() {
        Invocation bench = losses("--spell=60000").assertExit(0);

        for (QuickQuery query : QuickQuery.values()) {
            bench.assertLine(query.label() + " +2 +\\S+ ms +\\S+ ms +\\S+x +(met|MISSED) +\\w+ +same");
        }
        bench.assertLine("Millrace's time over H2's: geomean .*x, worst .*x\\.");
    }

    @Test
    void wrongAnswerFailsTheRun() throws Exception {
        FaultyDriver.during("COUNT(id)", "COUNT(id) + 1", () -> losses("--queries=count-of-a-week"))
                .assertExit(1)
                .assertLine("count-of-a-week .* DIFFERS")
                .assertLine("count-of-a-week differs: call 1: .*");
    }

    @Test
    void limitWithoutAnOrderMayKeepAnyRowsOfTheQuery() throws Exception {
        String only = "--queries=first-matches-of-a-join";
        FaultyDriver.during("LIMIT 100", "LIMIT 100 OFFSET 7", () -> losses(only))
                .assertExit(0);
        FaultyDriver.during("l.quantity >= ?", "l.quantity >= 0 * ?", () -> losses(only))
                .assertExit(1);
    }

    @Test
    void mistakesAreNamed() {
        losses("--queries=nothing").assertExit(2).assertError("count-of-a-week");
        run("bench", "losses", "--rows=5").assertExit(2).assertError("'5' is not a whole number from 2000");
    }

    private static Invocation losses(String option) {
        return run("bench", "losses", "--rows=2000", "--calls=2", option);
    }
}
