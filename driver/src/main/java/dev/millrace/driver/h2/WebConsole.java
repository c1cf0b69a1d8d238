package dev.millrace.driver.h2;

import java.util.List;

/**
 * Recognizes calls from H2's web Console, whose visitors type the URL. The Console keeps them from creating a database,
 * whose admin could run any code, only for URLs that start with {@code jdbc:h2:}. Other drivers are not told of the rule.
 */
public final class WebConsole {
    private static final String CONSOLE = "org.h2.server.web.";

    /** What lies between the Console and the driver. A pool or a linked table has frames of its own. */
    private static final List<String> ON_THE_WAY = List.of(
            "dev.millrace.driver.", "dev.millrace.Driver", "dev.millrace.H2UrlDriver", "java.sql.", "org.h2.util.");

    private WebConsole() {}

    /** Whether the current call into the driver comes from the Console. */
    public static boolean isCaller() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (!isOnTheWay(frame.getClassName())) {
                return frame.getClassName().startsWith(CONSOLE);
            }
        }
        return false;
    }

    private static boolean isOnTheWay(String className) {
        for (String prefix : ON_THE_WAY) {
            if (className.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
