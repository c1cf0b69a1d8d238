package dev.millrace.planner.catalog;

import java.util.List;

/**
 * Rows that H2 produces but does not store: a linked table, one of INFORMATION_SCHEMA, or a call of a table function.
 * Nothing tells when they change.
 *
 * @param sql what stands for it in a FROM clause. It may hold data values
 * @param rows a guess
 */
public record ForeignTable(String schema, String name, List<TableColumn> columns, String sql, long rows)
        implements Relation {}
