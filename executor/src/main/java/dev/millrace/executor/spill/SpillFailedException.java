package dev.millrace.executor.spill;

import dev.millrace.planner.type.FallbackException;
import dev.millrace.planner.type.ReasonCode;
import java.io.IOException;

/** A temporary file could not be created, written or read. The query frees what it holds and runs in H2. */
public final class SpillFailedException extends FallbackException {
    private static final long serialVersionUID = 1L;

    SpillFailedException(IOException cause) {
        // The cause's message may name a path, which is not for every user of the database to see.
        super(
                ReasonCode.TEMPORARY_FILE,
                "a temporary file failed: the disk may be full, or java.io.tmpdir not writable",
                cause);
    }
}
