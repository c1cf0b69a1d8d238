package dev.millrace.executor.memory;

import dev.millrace.planner.type.FallbackException;
import dev.millrace.planner.type.Reason;

/** The budget has no room for an allocation. The work frees what it holds, and then spills or is left to H2. */
public final class MemoryRefusedException extends FallbackException {
    private static final long serialVersionUID = 1L;

    MemoryRefusedException(Reason reason) {
        super(reason.code(), reason.text(), null);
    }
}
