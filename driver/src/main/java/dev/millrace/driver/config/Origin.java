package dev.millrace.driver.config;

/** Where a setting's value comes from. */
public enum Origin {
    DEFAULT("default"),
    SYSTEM_PROPERTY("system property"),
    CONNECTION_PROPERTY("connection property"),
    /** A property of the bean {@code MillraceDataSource}, which only the application's own code can set. */
    DATA_SOURCE("data source"),
    URL("URL"),
    STATEMENT("SET MILLRACE"),
    /** Only for a setting that applies to the whole JVM. */
    OTHER_CONNECTION("another connection");

    private final String label;

    Origin(String label) {
        this.label = label;
    }

    /** The name that users see. */
    public String label() {
        return label;
    }
}
