package dev.millrace.bench.functions;

import dev.millrace.cli.workload.Generators;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A generated table with a column of each common type, as {@code columns.txt} lists them. */
public record FactTable(String name, int rows) {
    /** Creates only the columns that the cases name, so that a few cases start at once. */
    public void create(Connection h2, List<FunctionCase> cases) throws SQLException {
        Set<String> words = cases.stream()
                .flatMap(one -> Stream.of(one.query(this).sql().split("\\W+")))
                .collect(Collectors.toSet());
        List<String> definitions = new ArrayList<>(List.of("id INT PRIMARY KEY"));
        List<String> values = new ArrayList<>(List.of("X"));
        for (String line : FunctionCase.lines("columns.txt")) {
            if (words.contains(line.substring(0, line.indexOf(' ')))) {
                String[] parts = line.split(" := ", 2);
                definitions.add(parts[0]);
                values.add(parts[1]);
            }
        }
        String create = "CREATE TABLE " + name + " (" + String.join(", ", definitions) + ") AS SELECT "
                + String.join(", ", values) + " FROM SYSTEM_RANGE(1, " + rows + ")";
        Generators.run(List.of(create), h2, sql -> {});
    }
}
