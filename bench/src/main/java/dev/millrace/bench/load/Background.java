package dev.millrace.bench.load;

import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Database work on a thread of its own. Closing waits for its end, and throws what it threw. */
final class Background implements AutoCloseable {
    private final CompletableFuture<Optional<SQLException>> outcome;

    /** Something to do with a database. */
    interface Work {
        void run() throws SQLException;
    }

    private Background(CompletableFuture<Optional<SQLException>> outcome) {
        this.outcome = outcome;
    }

    static Background start(Work work) {
        return new Background(CompletableFuture.supplyAsync(
                () -> {
                    try {
                        work.run();
                        return Optional.empty();
                    } catch (SQLException e) {
                        return Optional.of(e);
                    }
                },
                task -> new Thread(task, "bench").start()));
    }

    @Override
    public void close() throws SQLException {
        Optional<SQLException> failure = outcome.join();
        if (failure.isPresent()) {
            throw failure.get();
        }
    }
}
