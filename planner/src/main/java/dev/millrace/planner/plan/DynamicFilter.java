package dev.millrace.planner.plan;

import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.SqlType;

/**
 * One end of a run-time filter. A join publishes the values of a build column under the id, and scans test a column
 * against them: those below its probe side, and those of build sides further up.
 */
public record DynamicFilter(int id, Scalar key) {
    /** Whether values of the type are tested as numbers, by a bitmap or a Bloom filter. Others need a hash table. */
    public static boolean testsNumbers(SqlType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INTEGER, BIGINT, DATE, TIMESTAMP, TIMESTAMP_TZ, TIME, UUID -> true;
            case NUMERIC -> type.scale() == 0;
            default -> false;
        };
    }
}
