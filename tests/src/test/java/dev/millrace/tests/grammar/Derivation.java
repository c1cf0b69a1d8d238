package dev.millrace.tests.grammar;

import dev.millrace.tests.grammar.Syntax.Choice;
import dev.millrace.tests.grammar.Syntax.Nested;
import dev.millrace.tests.grammar.Syntax.Reference;
import dev.millrace.tests.grammar.Syntax.Text;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** Writes one query. It takes the choices that lead to its goal, and draws all others. */
final class Derivation {
    private static final double NESTING_CHANCE = 0.4;

    private final Grammar grammar;
    private final Odds odds;
    private final Random random;
    private final Goal goal;
    private final Variety variety;
    private final Deque<Syntax> way;
    private final Map<Rule, Integer> turns = new HashMap<>();
    private final Map<Rule, Syntax> settled = new HashMap<>();
    private final Set<Syntax> visited = new HashSet<>();
    private final Set<Odds.Pick> picks = new HashSet<>();
    private int nestingsLeft;
    /** Inside a reference that is not on the way. Steering there would enter a recursive rule for ever. */
    private boolean onSideTrack;

    Derivation(Grammar grammar, Odds odds, Random random, Goal goal, Variety variety) {
        this.grammar = grammar;
        this.odds = odds;
        this.random = random;
        this.goal = goal;
        this.variety = variety;
        this.way = grammar.wayTo(goal, count -> variety.isRandom() ? random.nextInt(count) : 0);
        this.nestingsLeft = variety.nestings();
    }

    /** For text that is no part of the query, and so must not count as visited. */
    private Derivation(Derivation query) {
        this(query.grammar, query.odds, query.random, query.goal, Variety.PLAIN);
        way.clear();
    }

    Phrase write() {
        return expand(grammar.statement(), goal.topic());
    }

    /** The parts of the grammar that the query contains. */
    Set<Syntax> visited() {
        return visited;
    }

    /** The choices that were drawn. */
    Set<Odds.Pick> picks() {
        return picks;
    }

    private Phrase expand(Rule rule, Rule outerSubject) {
        Rule subject = rule.isFunction() || rule.name().equals("SELECT") ? rule : outerSubject;
        List<Syntax> alternatives = rule.body().parts();
        if (rule.picking() == Rule.Picking.ANY || leadsToGoal(rule.body())) {
            return expand(rule.body(), subject);
        }
        return expand(
                rule.picking() == Rule.Picking.IN_TURN
                        ? alternatives.get((turns.merge(rule, 1, Integer::sum) - 1) % alternatives.size())
                        : settled.computeIfAbsent(rule, key -> draw(alternatives, subject)),
                subject);
    }

    private Phrase expand(Syntax syntax, Rule subject) {
        visited.add(syntax);
        boolean onTheWay = !onSideTrack && syntax == way.peek();
        if (onTheWay) {
            way.pop();
            if (way.isEmpty()) {
                return expand(goal.written(), subject);
            }
        }
        if (syntax instanceof Text) {
            return Phrase.of(syntax.toString());
        }
        if (syntax instanceof Reference reference) {
            boolean before = onSideTrack;
            onSideTrack = !onTheWay;
            Phrase phrase = expand(grammar.meaning(reference), subject);
            onSideTrack = before;
            return phrase;
        }
        if (syntax instanceof Choice choice) {
            return choose(choice, subject);
        }
        List<Phrase> parts = new ArrayList<>();
        for (Syntax part : syntax.parts()) {
            parts.add(expand(part, subject));
        }
        return Phrase.of(parts);
    }

    private Phrase choose(Choice choice, Rule subject) {
        List<Syntax> plain = choice.parts().stream()
                .filter(part -> !(part instanceof Nested))
                .toList();
        Optional<Syntax> required = plain.stream().filter(this::leadsToGoal).findFirst();
        if (required.isEmpty()
                && plain.size() < choice.parts().size()
                && nestingsLeft > 0
                && random.nextDouble() < NESTING_CHANCE) {
            nestingsLeft--;
            List<Syntax> nested =
                    choice.parts().stream().filter(Nested.class::isInstance).toList();
            Phrase standIn = new Derivation(this).expand(plain.get(0), subject);
            return expand(draw(nested, subject), subject).orSimpler(standIn);
        }
        Syntax alternative = required.orElseGet(() -> draw(plain, subject));
        Phrase phrase = expand(alternative, subject);
        return choice.isOptional() && alternative != plain.get(0) ? phrase.orSimpler(Phrase.of("")) : phrase;
    }

    private Syntax draw(List<Syntax> alternatives, Rule subject) {
        if (!variety.isRandom()) {
            return alternatives.get(0);
        }
        Syntax alternative = odds.pick(subject, alternatives, random);
        picks.add(new Odds.Pick(subject, alternative));
        return alternative;
    }

    private boolean leadsToGoal(Syntax syntax) {
        return !onSideTrack && !way.isEmpty() && syntax.contains(way.element());
    }
}
