/**
 * Decides who runs a query, H2 or a plan of Millrace's, and for how long. Estimates of either side can be wrong by a
 * factor of a thousand, so they only choose who starts, and deadlines bound what a wrong choice costs.
 *
 * <p>A {@link dev.millrace.driver.policy.Call} is one execution so far. From it and the
 * {@link dev.millrace.driver.policy.ShapeProfile}, which is all that earlier calls have shown, the
 * {@link dev.millrace.driver.policy.Policy} picks the next {@link dev.millrace.driver.policy.Step}. The
 * {@link dev.millrace.driver.policy.Dispatcher} has that performed and timed, until one side answers. For a join that H2
 * has never run, and that is far heavier than it looks:
 *
 * <pre>
 * step            deadline   outcome
 * run in H2           4 ms   overran
 * make a plan        16 ms   the engine needs 60 ms, most of it for loading
 * run in H2          30 ms   overran, which shows that the engine may have 240 ms
 * run the plan      240 ms   answered, so the next call starts with the plan
 * </pre>
 *
 * Nothing here knows JDBC or H2, or reads a clock other than the one that is passed in. All times are nanoseconds.
 */
@NullMarked
package dev.millrace.driver.policy;

import org.jspecify.annotations.NullMarked;
