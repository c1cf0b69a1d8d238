package dev.millrace.executor.spill;

import java.io.IOException;

/** A temporary file could not be created, written or read. The query frees what it holds and runs in H2. */
public final class SpillFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SpillFailedException(IOException cause) {
        // The cause's message may name a path, which is not for every user of the database to see.
        super("a temporary file failed: the disk may be full, or java.io.tmpdir not writable", cause, false, false);
    }
}
