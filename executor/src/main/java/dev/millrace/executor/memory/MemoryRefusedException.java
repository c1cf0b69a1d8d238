package dev.millrace.executor.memory;

/** The budget has no room for an allocation. The work frees what it holds, and then spills or is left to H2. */
public final class MemoryRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MemoryRefusedException(String reason) {
        super(reason, null, false, false);
    }
}
