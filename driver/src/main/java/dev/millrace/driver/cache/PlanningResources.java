package dev.millrace.driver.cache;

import dev.millrace.executor.memory.MemoryRefusedException;
import dev.millrace.executor.task.CancelToken;

/** What the planning of one query may use up. */
public interface PlanningResources {
    /**
     * Reserves memory until the planning ends.
     *
     * @throws MemoryRefusedException if there is no room
     */
    void reserve(long bytes);

    CancelToken token();
}
