package dev.millrace.planner.type;

/**
 * Why a query takes its route. Programs go by the code.
 *
 * @param text for users to read, and so without data values
 */
public record Reason(ReasonCode code, String text) {}
