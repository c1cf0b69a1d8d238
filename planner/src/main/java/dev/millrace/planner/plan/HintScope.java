package dev.millrace.planner.plan;

import java.util.Map;

/**
 * The hint comment of one SELECT, and the tables that it can name.
 *
 * @param tables by alias, the plan of each table of that block, as bound
 */
public record HintScope(String text, Map<String, Plan> tables) {}
