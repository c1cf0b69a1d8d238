package dev.millrace.driver.query;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.QueryCancelledException;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** In use its failures are swallowed, as they cost only time. */
class RehearsalTest {
    @Test
    void allItsQueriesRunInTheEngine() throws SQLException {
        AtomicInteger queries = new AtomicInteger();
        Rehearsal.run(new CancelToken(), () -> queries.incrementAndGet() > 0);
        assertEquals(3, queries.getAndSet(0));
        Rehearsal.run(new CancelToken(), () -> queries.incrementAndGet() < 0);
        assertEquals(1, queries.get());
    }

    @Test
    void itEndsWithItsToken() {
        assertThrows(QueryCancelledException.class, () -> Rehearsal.run(new CancelToken(() -> true), () -> false));
    }
}
