package dev.millrace.planner.catalog;

import java.util.List;

/** Something that a FROM clause can name. */
public sealed interface Relation permits BaseTable, View, ForeignTable {
    String schema();

    String name();

    List<TableColumn> columns();
}
