package dev.millrace.tests.grammar;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Generated text, which knows how it could be shorter.
 *
 * @param text what stands before the parts
 * @param simpler what could stand in its place: nothing for an option, a column or literal for a nested form
 */
record Phrase(String text, List<Phrase> parts, Optional<Phrase> simpler) {
    static Phrase of(String text) {
        return new Phrase(text, List.of(), Optional.empty());
    }

    static Phrase of(List<Phrase> parts) {
        return new Phrase("", parts, Optional.empty());
    }

    Phrase orSimpler(Phrase other) {
        return new Phrase("", List.of(this), Optional.of(other));
    }

    String sql() {
        StringBuilder sql = new StringBuilder();
        appendTo(sql);
        return sql.toString();
    }

    /** This with one place simplified, for each place, the larger ones first. */
    Stream<Phrase> simplifications() {
        List<Phrase> simplified = new ArrayList<>(simpler.stream().toList());
        for (int index = 0; index < parts.size(); index++) {
            for (Phrase part : parts.get(index).simplifications().toList()) {
                List<Phrase> changed = new ArrayList<>(parts);
                changed.set(index, part);
                simplified.add(new Phrase(text, changed, simpler));
            }
        }
        return simplified.stream();
    }

    /** Options that are left out leave their blanks behind, so blanks are not repeated. */
    private void appendTo(StringBuilder sql) {
        if (!text.equals(" ") || (!sql.isEmpty() && sql.charAt(sql.length() - 1) != ' ')) {
            sql.append(text);
        }
        parts.forEach(part -> part.appendTo(sql));
    }
}
