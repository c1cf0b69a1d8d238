package dev.millrace.tests.grammar;

import dev.millrace.tests.grammar.Syntax.Choice;
import dev.millrace.tests.grammar.Syntax.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the rule that a reference means, in the order that the head of vocabulary.bnf gives. */
final class Names {
    private static final Pattern DEFINITION = Pattern.compile("(?:([^:]+)/)?([^:]+) :([=>!]) (.*)");
    private static final Pattern LAST_WORD = Pattern.compile(".+([A-Z][a-z]+)");

    /** A rule that holds within some topics only. */
    private record Scoped(Pattern topics, Pattern name, Rule rule) {}

    private final List<Rule> topics;
    private final Map<String, Rule> topicsByName = new HashMap<>();
    private final Map<String, Rule> vocabulary = new HashMap<>();
    private final List<Scoped> scoped = new ArrayList<>();

    Names(List<Rule> documented, List<String> definitions) {
        topics = new ArrayList<>(documented);
        definitions.forEach(this::define);
        topics.forEach(topic -> topicsByName.putIfAbsent(folded(topic.name()), topic));
    }

    List<Rule> topics() {
        return topics;
    }

    Rule resolve(Rule owner, Reference reference) {
        String name = reference.toString();
        Optional<Rule> rule = name.startsWith("`")
                ? topic(name).or(() -> section(name.replace("`", "")))
                : defined(owner, reference.keyword() + " " + name)
                        .or(() -> named(owner, name))
                        .or(() -> lastWord(name).flatMap(word -> named(owner, word)));
        return rule.orElseThrow(() -> new IllegalStateException("Define " + name + " for " + owner.name()));
    }

    private void define(String line) {
        Matcher definition = DEFINITION.matcher(line);
        if (!definition.matches()) {
            throw new IllegalArgumentException("Not a rule: " + line);
        }
        String name = definition.group(2);
        boolean isTopic = name.startsWith("Undocumented");
        Rule.Picking picking = Rule.Picking.values()["=>!".indexOf(definition.group(3))];
        Rule rule = new Rule(isTopic ? name : "", name, SyntaxParser.ofVocabulary(definition.group(4)), picking);
        if (isTopic) {
            topics.add(rule);
        } else if (definition.group(1) == null) {
            vocabulary.put(name, rule);
        } else {
            scoped.add(new Scoped(Pattern.compile(definition.group(1)), Pattern.compile(name), rule));
        }
    }

    private Optional<Rule> named(Rule owner, String name) {
        return owner.section().equals("Literals")
                ? scoped(owner, name).or(() -> topic(name)).or(() -> defined(owner, name))
                : defined(owner, name).or(() -> topic(name));
    }

    private Optional<Rule> defined(Rule owner, String name) {
        return scoped(owner, name).or(() -> Optional.ofNullable(vocabulary.get(name)));
    }

    private Optional<Rule> scoped(Rule owner, String name) {
        return scoped.stream()
                .filter(entry -> owner.isTopic() && entry.name().matcher(name).matches())
                .filter(entry -> entry.topics().matcher(owner.name()).matches())
                .map(Scoped::rule)
                .findFirst();
    }

    private Optional<Rule> topic(String name) {
        return Optional.ofNullable(topicsByName.get(folded(name)));
    }

    /** A choice among the topics of the sections whose names start so. */
    private Optional<Rule> section(String prefix) {
        List<Syntax> members = topics.stream()
                .filter(topic -> topic.section().startsWith(prefix))
                .<Syntax>map(topic -> new Reference("`" + topic.name() + "`", ""))
                .toList();
        return members.isEmpty()
                ? Optional.empty()
                : Optional.of(vocabulary.computeIfAbsent(
                        prefix, name -> new Rule("", name, new Choice(members), Rule.Picking.ANY)));
    }

    private static Optional<String> lastWord(String name) {
        Matcher word = LAST_WORD.matcher(name);
        return word.matches() ? Optional.of(word.group(1).toLowerCase(Locale.ROOT)) : Optional.empty();
    }

    /** The help writes "andCondition" for the topic "And Condition". */
    private static String folded(String name) {
        return name.replaceAll("[ _`]", "").toLowerCase(Locale.ROOT);
    }
}
