package dev.millrace.cli.shell;

import java.time.Instant;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/** A history that leaves out whatever may hold a password or a key. */
final class SafeHistory extends DefaultHistory {
    /** A linked table and LINK_SCHEMA take a password without naming it. */
    private static final Pattern SECRET = Pattern.compile(
            "(?i)passw|passphrase|pwd|secret|identified|\\bsalt\\b|cipher|crypt|\\blinked\\b|link_schema|jdbc:"
                    + "|\\b(create|alter)\\s+user\\b");

    @Override
    public void add(Instant time, String line) {
        if (!SECRET.matcher(line).find()) {
            super.add(time, line);
        }
    }
}
