package dev.millrace.tests.grammar;

import dev.millrace.tests.grammar.Syntax.Choice;
import dev.millrace.tests.grammar.Syntax.Sequence;
import dev.millrace.tests.grammar.Syntax.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A part of a topic that a query is to contain. H2's parser accepts more than its help says, so a goal may also be a
 * near miss of a documented form, which counts if H2 accepts it.
 *
 * @param written what is written in its place: the part itself, or a near miss
 */
record Goal(Rule topic, Syntax part, Syntax written) {
    /** A keyword with its argument, or an argument with its comma. */
    private static final int LONGEST_OMISSION = 2;

    /** The topic, each of its alternatives, and each optional or repeated part both present and absent. */
    static List<Goal> branchesOf(Rule topic) {
        Stream<Syntax> branches =
                topic.body().flattened().filter(Choice.class::isInstance).flatMap(choice -> choice.parts().stream());
        return Stream.concat(Stream.of(topic.body()), branches)
                .distinct()
                .map(part -> new Goal(topic, part, part))
                .toList();
    }

    /** The topic without each of its required words and pairs of words, once with and once without the options. */
    static List<Goal> omissionsOf(Rule topic) {
        List<Goal> goals = new ArrayList<>();
        for (Syntax sequence : sequences(topic)) {
            List<Syntax> parts = sequence.parts();
            int[] words = IntStream.range(0, parts.size())
                    .filter(index -> !parts.get(index).toString().isBlank())
                    .toArray();
            // Without its first word, a form is another topic's.
            for (int first = 1; first < words.length; first++) {
                int end = Math.min(words.length, first + LONGEST_OMISSION);
                for (int last = first; last < end && canBeOmitted(parts.get(words[last])); last++) {
                    List<Syntax> rest = new ArrayList<>(parts);
                    rest.subList(words[first], words[last] + 1).clear();
                    goals.add(new Goal(topic, sequence, withOptions(rest, false)));
                    if (rest.stream().anyMatch(Goal::isOptional)) {
                        goals.add(new Goal(topic, sequence, withOptions(rest, true)));
                    }
                }
            }
        }
        return goals;
    }

    /** The topic with a keyword or an option of the donor, put between two of its parts or in the place of one. */
    static Goal graft(Rule topic, Rule donor, Random random) {
        List<Syntax> sequences = sequences(topic);
        Syntax sequence = sequences.get(random.nextInt(sequences.size()));
        List<Syntax> scions = donor.body()
                .flattened()
                .filter(part -> isOptional(part) || part.toString().matches("[A-Z]+"))
                .toList();
        List<Syntax> parts = new ArrayList<>(sequence.parts());
        if (!scions.isEmpty()) {
            int place = 1 + random.nextInt(parts.size());
            if (place < parts.size() && random.nextBoolean()) {
                parts.remove(place);
            }
            Syntax scion = withOptions(List.of(scions.get(random.nextInt(scions.size()))), true);
            parts.addAll(place, List.of(new Text(" "), scion, new Text(" ")));
        }
        return new Goal(topic, sequence, new Sequence(parts));
    }

    @Override
    public String toString() {
        if (!written.toString().isEmpty()) {
            return topic.name() + ": " + written;
        }
        return topic.body()
                .flattened()
                .filter(choice -> choice.parts().contains(part))
                .map(choice -> topic.name() + ": without " + choice)
                .findFirst()
                .orElse(topic.name());
    }

    private static List<Syntax> sequences(Rule topic) {
        return topic.body()
                .flattened()
                .filter(part -> part instanceof Sequence && !part.parts().isEmpty())
                .distinct()
                .toList();
    }

    private static Syntax withOptions(List<Syntax> parts, boolean present) {
        return new Sequence(parts.stream()
                .map(part -> isOptional(part) ? part.parts().get(present ? 1 : 0) : part)
                .toList());
    }

    private static boolean canBeOmitted(Syntax part) {
        return !isOptional(part) && !part.toString().matches("[()'\"\\[\\]]");
    }

    private static boolean isOptional(Syntax part) {
        return part instanceof Choice choice && choice.isOptional();
    }
}
