package dev.millrace.cli.console;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class TerminalTest {
    @Test
    void aPipeGetsOnlyLines() {
        assertEquals("done" + System.lineSeparator(), output(false));
    }

    @Test
    void aTerminalErasesEachStatus() {
        assertEquals("busy\r    \rdone" + System.lineSeparator() + "on\r  \r", output(true));
    }

    private static String output(boolean interactive) {
        StringWriter out = new StringWriter();
        try (Terminal terminal = new Terminal(new PrintWriter(out), interactive)) {
            terminal.status("busy");
            terminal.line("done");
            terminal.status("on");
        }
        return out.toString();
    }
}
