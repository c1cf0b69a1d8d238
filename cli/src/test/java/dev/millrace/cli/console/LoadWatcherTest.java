package dev.millrace.cli.console;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.store.LoadProgress;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class LoadWatcherTest {
    @Test
    void progressFollowsTheStatusAndIsErasedAtTheEnd() {
        StringWriter screen = new StringWriter();
        Terminal terminal = new Terminal(new PrintWriter(screen), true);
        terminal.status("line 3");
        LoadWatcher watcher = LoadWatcher.on(terminal);
        try (watcher) {
            terminal.detail(LoadWatcher.describe(new LoadProgress(450_000, 1_000_000)));
        }
        assertTrue(screen.toString().contains("\rline 3, loading columns, 45% of 1,000,000 rows\r"), screen::toString);
        assertTrue(screen.toString().endsWith("\rline 3"), screen::toString);
        assertEquals("", LoadWatcher.describe(new LoadProgress(0, 0)));
    }
}
