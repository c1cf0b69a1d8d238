package dev.millrace.tests.grammar;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.h2.tools.Csv;
import org.h2.util.Utils;

/** The grammar in the jar of the H2 under test. */
final class H2Help {
    private static final Pattern OTHER_COMMANDS = Pattern.compile("Commands \\((DDL|Other)\\)");
    private static final Pattern NEEDS_ADMIN = Pattern.compile("(?i)admin\\s+rights");

    private H2Help() {}

    /** The topics that may be generated, with the errata applied. */
    static List<Rule> topics() throws IOException, SQLException {
        Set<String> excluded = Resources.entries("excluded.txt").stream()
                .flatMap(line -> Stream.of(line.split(": ", 2)[1].split(", ")))
                .collect(Collectors.toSet());
        List<String> errata = Resources.entries("errata.txt");
        Csv csv = new Csv();
        csv.setLineCommentCharacter('#');
        byte[] help = Utils.getResource("/org/h2/res/help.csv");
        List<Rule> topics = new ArrayList<>();
        try (ResultSet row =
                csv.read(new InputStreamReader(new ByteArrayInputStream(help), StandardCharsets.UTF_8), null)) {
            while (row.next()) {
                String section = row.getString("SECTION").strip();
                String topic = row.getString("TOPIC").strip();
                if (!OTHER_COMMANDS.matcher(section).find()
                        && !excluded.contains(topic)
                        && !NEEDS_ADMIN.matcher(row.getString("TEXT")).find()) {
                    Syntax body = SyntaxParser.ofHelp(corrected(topic, row.getString("SYNTAX"), errata));
                    topics.add(new Rule(section, topic, body, Rule.Picking.ANY));
                }
            }
        }
        return topics;
    }

    private static String corrected(String topic, String syntax, List<String> errata) {
        // The marks say which parts are not standard SQL.
        String text = syntax.replaceAll("@(h2|c)@", "").replaceAll("\\s+", " ").strip();
        for (String erratum : errata) {
            String[] fields = erratum.split("`", -1);
            if (topic.matches(fields[0].strip())) {
                text = text.replace(fields[1], fields[3]);
            }
        }
        return text;
    }
}
