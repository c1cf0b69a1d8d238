package dev.millrace.planner.catalog;

import dev.millrace.planner.type.SqlType;

/**
 * A column of a table or view.
 *
 * @param nullable false only if no snapshot that the session may read can hold a NULL here
 * @param visible whether {@code *} includes it
 */
public record TableColumn(String name, SqlType type, boolean nullable, boolean visible) {}
