package dev.millrace.executor.memory;

/** The budget has no room for an allocation. The query frees what it holds and runs in H2. */
public final class MemoryRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    MemoryRefusedException(String reason) {
        super(reason, null, false, false);
    }
}
