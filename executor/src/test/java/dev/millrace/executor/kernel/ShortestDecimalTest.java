package dev.millrace.executor.kernel;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShortestDecimalTest {
    private static final int SAMPLES = Integer.getInteger("samples", 50_000);

    enum Doubles {
        ANY_DIGITS(random -> random.nextGaussian() * Math.pow(10, random.nextInt(-5, 16))),
        SMALL(random -> random.nextDouble() / Math.pow(10, random.nextInt(4))),
        FEW_DIGITS(random -> random.nextLong(1L << random.nextInt(1, 54)) / Math.pow(10, random.nextInt(12))),
        FEW_BITS(random -> Math.scalb((double) random.nextLong(1L << random.nextInt(1, 54)), -random.nextInt(40))),
        NEAR_POWERS_OF_TEN(random -> near(Math.pow(10, random.nextInt(-4, 16)), random)),
        NEAR_POWERS_OF_TWO(random -> near(Math.scalb(1.0, random.nextInt(-14, 51)), random));

        private final ToDoubleFunction<Random> generator;

        Doubles(ToDoubleFunction<Random> generator) {
            this.generator = generator;
        }

        private static double near(double value, Random random) {
            return Double.longBitsToDouble(Double.doubleToLongBits(value) + random.nextInt(-40, 40));
        }
    }

    @ParameterizedTest
    @EnumSource
    void findsTheDigitsThatJavaPrints(Doubles doubles) {
        Random random = new Random(doubles.ordinal());
        ShortestDecimal shortest = new ShortestDecimal();
        int found = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            double value = doubles.generator.applyAsDouble(random);
            if (shortest.find(value)) {
                BigDecimal digits = BigDecimal.valueOf(shortest.unscaled(), shortest.scale());
                assertEquals(0, BigDecimal.valueOf(value).compareTo(digits), () -> value + " as " + digits);
                assertTrue(shortest.scale() >= 2 && shortest.scale() <= ShortestDecimal.MAX_SCALE);
                found++;
            }
        }
        assertTrue(found > SAMPLES / 3, "found only " + found);
    }
}
