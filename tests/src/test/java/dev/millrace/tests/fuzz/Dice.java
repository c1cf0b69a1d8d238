package dev.millrace.tests.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded random choices. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        this.random = new SplittableRandom(seed);
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    long seed() {
        return random.nextLong();
    }

    boolean percent(int chance) {
        return below(100) < chance;
    }

    <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** One of the alternatives that semicolons separate. Repeating one makes it likelier. */
    String oneOf(String alternatives) {
        return pick(List.of(alternatives.split(";", -1)));
    }

    <T> List<T> several(int least, int most, Supplier<T> next) {
        return Stream.generate(next).limit(between(least, most)).toList();
    }

    <T> List<T> shuffled(List<T> items) {
        List<T> result = new ArrayList<>(items);
        Collections.shuffle(result, new Random(seed()));
        return result;
    }
}
