package dev.millrace.executor.hash;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The columns of longs that stand for a key: one for most of its values, and two for a UUID.
 *
 * @param sources for each encoder, which of the key's values it reads
 */
record KeyParts(List<KeyEncoder> encoders, List<Integer> sources) {
    static KeyParts of(List<KeyEncoder> values) {
        List<KeyEncoder> encoders = new ArrayList<>();
        List<Integer> sources = new ArrayList<>();
        for (int source = 0; source < values.size(); source++) {
            for (KeyEncoder part : values.get(source).parts()) {
                encoders.add(part);
                sources.add(source);
            }
        }
        return new KeyParts(encoders, sources);
    }

    int width() {
        return encoders.size();
    }

    /** As {@link KeyEncoder#reader}. */
    KeyParts reader(Reservation scratch) {
        return new KeyParts(Lists.map(encoders, encoder -> encoder.reader(scratch)), sources);
    }

    /** As {@link KeyEncoder#encode}, given the vector of each of the key's values. */
    long[][] encode(IntFunction<Vector> values, int count) {
        long[][] encoded = new long[width()][];
        Arrays.setAll(encoded, part -> encoders.get(part).encode(values.apply(sources.get(part)), count));
        return encoded;
    }
}
