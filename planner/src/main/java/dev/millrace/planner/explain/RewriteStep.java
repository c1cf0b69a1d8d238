package dev.millrace.planner.explain;

import java.util.List;

/**
 * What one rewriter did to a plan.
 *
 * @param rules those that fired in it
 * @param diff all lines of the plan before and after
 * @param plan the result
 */
public record RewriteStep(
        String rewriter, String description, List<String> rules, List<PlanDiff.Line> diff, OperatorView plan) {}
