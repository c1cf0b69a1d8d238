package dev.millrace.tests.grammar;

import java.util.Optional;

/** Where a generated query stands. H2 prints and parses again all but the first, so each has its own ways to fail. */
enum Placement {
    STATEMENT,
    VIEW,
    DERIVED_TABLE,
    COMMON_TABLE;

    /** What has to run before the statement. */
    Optional<String> definition(String query) {
        return this == VIEW ? Optional.of("CREATE VIEW V AS " + query) : Optional.empty();
    }

    String statement(String query) {
        return switch (this) {
            case STATEMENT -> query;
            case VIEW -> "SELECT * FROM V";
            case DERIVED_TABLE -> "SELECT * FROM (" + query + ") V";
            case COMMON_TABLE -> "WITH V AS (" + query + ") SELECT * FROM V";
        };
    }
}
