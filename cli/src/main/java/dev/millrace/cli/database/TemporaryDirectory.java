package dev.millrace.cli.database;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A new directory of plain files that is deleted on close and on Ctrl-C, as it may hold gigabytes. */
public final class TemporaryDirectory implements AutoCloseable {
    private final Path path;
    private final Thread onExit = new Thread(this::delete, "millrace-cleanup");

    public TemporaryDirectory(Path parent) throws IOException {
        path = Files.createTempDirectory(parent, "millrace-").toAbsolutePath();
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    public Path path() {
        return path;
    }

    @Override
    public void close() {
        delete();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException exiting) {
            // The hook is running already, and finds nothing left to do.
        }
    }

    private synchronized void delete() {
        File directory = path.toFile();
        File[] files = directory.listFiles();
        if (files == null) {
            return;
        }
        for (File file : files) {
            file.delete();
        }
        if (!directory.delete()) {
            System.err.println("millrace: could not delete " + path);
        }
    }
}
