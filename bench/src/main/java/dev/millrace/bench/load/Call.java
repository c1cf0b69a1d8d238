package dev.millrace.bench.load;

import java.util.List;
import java.util.Optional;

/**
 * One execution of an application's query.
 *
 * @param limit the clause that ends its text, or empty
 * @param sortColumns the labels of the result columns whose order is checked
 * @param write what another connection commits just before
 */
record Call(String body, String limit, List<Object> parameters, List<String> sortColumns, Optional<String> write) {
    static Call of(String body, Object... parameters) {
        return new Call(body, "", List.of(parameters), List.of(), Optional.empty());
    }

    Call limited(String clause) {
        return new Call(body, clause, parameters, sortColumns, write);
    }

    Call sortedBy(String column) {
        return new Call(body, limit, parameters, List.of(column), write);
    }

    Call after(String statement) {
        return new Call(body, limit, parameters, sortColumns, Optional.of(statement));
    }

    String sql() {
        return limit.isEmpty() ? body : body + " " + limit;
    }
}
