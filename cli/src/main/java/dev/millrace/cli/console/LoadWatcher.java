package dev.millrace.cli.console;

import dev.millrace.driver.engine.Engine;
import dev.millrace.executor.store.LoadProgress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** While it is open, a terminal's status line tells how far a long load of columns has come. */
public final class LoadWatcher implements AutoCloseable {
    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

    private final Terminal terminal;
    private final Thread thread = new Thread(this::watch, "load-watcher");
    private boolean closed;

    private LoadWatcher(Terminal terminal) {
        this.terminal = terminal;
    }

    public static LoadWatcher on(Terminal terminal) {
        LoadWatcher watcher = new LoadWatcher(terminal);
        if (terminal.isInteractive()) {
            watcher.thread.setDaemon(true);
            watcher.thread.start();
        }
        return watcher;
    }

    /** Empty if nothing is being loaded. */
    static String describe(LoadProgress progress) {
        return progress.rows() == 0
                ? ""
                : "loading columns, " + Math.min(100, 100 * progress.rowsRead() / progress.rows()) + "% of "
                        + Figures.count(progress.rows(), "row");
    }

    @Override
    public synchronized void close() {
        closed = true;
        LockSupport.unpark(thread);
        terminal.detail("");
    }

    private void watch() {
        do {
            LockSupport.parkNanos(INTERVAL_NANOS);
        } while (show());
    }

    private synchronized boolean show() {
        if (!closed) {
            terminal.detail(describe(Engine.shared().store().progress()));
        }
        return !closed;
    }
}
