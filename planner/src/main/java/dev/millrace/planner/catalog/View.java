package dev.millrace.planner.catalog;

import java.util.List;

/** A view, with the query text that H2 keeps for it. */
public record View(String schema, String name, List<TableColumn> columns, String sql) implements Relation {}
