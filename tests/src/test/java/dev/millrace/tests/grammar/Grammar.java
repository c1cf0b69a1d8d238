package dev.millrace.tests.grammar;

import dev.millrace.tests.grammar.Syntax.Nested;
import dev.millrace.tests.grammar.Syntax.Reference;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/** H2's grammar linked with the vocabulary, and the ways that lead from a statement to each topic. */
final class Grammar {
    /** A place where a rule is referred to. */
    private record Use(Rule owner, Reference reference) {}

    private final Names names = new Names(H2Help.topics(), Resources.entries("vocabulary.bnf"));
    private final Map<Reference, Rule> meanings = new HashMap<>();
    /** For each rule, the last steps of the shortest ways to it. */
    private final Map<Rule, List<Use>> entrances = new HashMap<>();

    private final Rule statement;

    Grammar() throws IOException, SQLException {
        Reference start = new Reference("statement", "");
        statement = names.resolve(new Rule("", "a query", start, Rule.Picking.ANY), start);
        link(statement);
        entrances.put(statement, List.of());
        List<Rule> level = List.of(statement);
        while (!level.isEmpty()) {
            level = enterFrom(level);
        }
    }

    Rule statement() {
        return statement;
    }

    List<Rule> topics() {
        return names.topics();
    }

    /** Every alternative of every topic. */
    List<Goal> branches() {
        return topics().stream()
                .flatMap(topic -> Goal.branchesOf(topic).stream())
                .toList();
    }

    Rule meaning(Reference reference) {
        return Objects.requireNonNull(meanings.get(reference));
    }

    boolean reaches(Rule topic) {
        return entrances.containsKey(topic);
    }

    /**
     * The references to follow from a statement to the goal's topic, and then the goal's part of it.
     *
     * @param oneBelow picks among so many equally short ways
     */
    Deque<Syntax> wayTo(Goal goal, IntUnaryOperator oneBelow) {
        Deque<Syntax> way = new ArrayDeque<>(List.of(goal.part()));
        Rule rule = goal.topic();
        while (!rule.equals(statement)) {
            List<Use> uses = Objects.requireNonNull(entrances.get(rule), rule.name());
            Use use = uses.get(oneBelow.applyAsInt(uses.size()));
            way.push(use.reference());
            rule = use.owner();
        }
        return way;
    }

    private void link(Rule rule) {
        for (Syntax part : rule.body().flattened().toList()) {
            if (part instanceof Reference reference && !meanings.containsKey(reference)) {
                meanings.put(reference, names.resolve(rule, reference));
                link(meaning(reference));
            }
        }
    }

    /** Returns the rules that these are the first to reach. */
    private List<Rule> enterFrom(List<Rule> level) {
        List<Rule> next = new ArrayList<>();
        for (Rule owner : level) {
            for (Reference reference : unnestedReferences(owner.body()).toList()) {
                Rule rule = meaning(reference);
                if (!reaches(rule)) {
                    next.add(rule);
                }
                if (next.contains(rule)) {
                    entrances.computeIfAbsent(rule, key -> new ArrayList<>()).add(new Use(owner, reference));
                }
            }
        }
        return next;
    }

    private static Stream<Reference> unnestedReferences(Syntax syntax) {
        if (syntax instanceof Reference reference) {
            return Stream.of(reference);
        }
        return syntax instanceof Nested
                ? Stream.empty()
                : syntax.parts().stream().flatMap(Grammar::unnestedReferences);
    }
}
