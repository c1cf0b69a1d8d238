package dev.millrace.bench;

import dev.millrace.cli.Invocation;

/** Runs the command that has the benchmarks, in this JVM. */
public final class Benchmarks {
    private Benchmarks() {}

    public static Invocation run(String... arguments) {
        return Invocation.run(Main.commandLine(), arguments);
    }
}
