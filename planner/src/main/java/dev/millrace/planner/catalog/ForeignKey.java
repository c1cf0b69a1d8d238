package dev.millrace.planner.catalog;

import java.util.List;

/**
 * A declared foreign key. It promises nothing about the rows: H2 does not record whether they were ever checked.
 *
 * @param columns positions in the table that declares it
 * @param parentColumns the positions in the parent table that they refer to, in the same order
 */
public record ForeignKey(List<Integer> columns, String parentSchema, String parentName, List<Integer> parentColumns) {
    public boolean refersTo(BaseTable table) {
        return parentName.equals(table.name()) && parentSchema.equals(table.schema());
    }
}
