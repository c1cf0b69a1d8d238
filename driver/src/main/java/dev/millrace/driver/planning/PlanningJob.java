package dev.millrace.driver.planning;

import dev.millrace.driver.config.Settings;
import dev.millrace.driver.h2.value.QueryParameters;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.optimize.Optimizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query to be planned.
 *
 * @param settings with a mode that ignores costs if nothing is to be left to H2
 * @param observer null unless the planning is to be shown, for which every step is done afresh
 */
public record PlanningJob(
        String sql,
        QueryParameters parameters,
        long maxRows,
        Settings settings,
        CancelToken token,
        Optimizer.@Nullable Observer observer) {
    boolean isShown() {
        return observer != null;
    }

    /** Those of the settings that decide a plan. */
    List<?> conditions() {
        return List.of(settings.mode().ignoresCost(), settings.disabled());
    }
}
