package dev.millrace.driver.planning;

import dev.millrace.driver.config.Settings;
import dev.millrace.executor.task.CancelToken;

/**
 * A text to be planned.
 *
 * @param settings with a mode that ignores costs if nothing is to be left to H2
 */
public record PlanningJob(String sql, Settings settings, CancelToken token) {}
