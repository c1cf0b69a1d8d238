package dev.millrace.driver.config;

/** The name and version that the driver reports. */
public final class Version {
    public static final String NAME = "Millrace JDBC Driver";
    public static final int MAJOR = 0;
    public static final int MINOR = 1;
    public static final String TEXT = MAJOR + "." + MINOR + ".0";

    private Version() {}
}
