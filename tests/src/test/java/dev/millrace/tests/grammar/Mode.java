package dev.millrace.tests.grammar;

/** The modes of H2 that the engine runs in, each with the settings that usually go with it. */
enum Mode {
    REGULAR(";TIME ZONE=America/New_York"),
    POSTGRESQL(";MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE;DEFAULT_NULL_ORDERING=HIGH;TIME ZONE=UTC"),
    MYSQL(";MODE=MySQL;TIME ZONE=Asia/Kolkata");

    private final String settings;

    Mode(String settings) {
        this.settings = settings;
    }

    /** The end of a URL. */
    String settings() {
        return settings;
    }

    /** The definition without the types that this mode lacks. */
    String withKnownTypes(String sql) {
        return this == POSTGRESQL ? sql.replace("TINYINT", "SMALLINT").replace("_IGNORECASE", "") : sql;
    }
}
