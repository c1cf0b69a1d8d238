package dev.millrace.bench;

import dev.millrace.bench.command.BenchCommand;
import picocli.CommandLine;

/** The {@code millrace} command with the benchmarks added. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        dev.millrace.cli.Main.runAndExit(commandLine(), arguments);
    }

    public static CommandLine commandLine() {
        return dev.millrace.cli.Main.commandLine(BenchCommand.class);
    }
}
