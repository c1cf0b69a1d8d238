package dev.millrace.driver.query;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.QueryCancelledException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** In use its failures are swallowed, as they cost only time. */
class RehearsalTest {
    @Test
    void allItsQueriesRunInTheEngine() throws SQLException {
        assertEquals(3, Rehearsal.run(new CancelToken(), () -> false));
        assertEquals(1, Rehearsal.run(new CancelToken(), () -> true));
    }

    @Test
    void itEndsWithItsToken() {
        assertThrows(QueryCancelledException.class, () -> Rehearsal.run(new CancelToken(() -> true), () -> false));
    }
}
