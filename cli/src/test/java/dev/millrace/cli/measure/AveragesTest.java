package dev.millrace.cli.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class AveragesTest {
    @Test
    void median() {
        assertEquals(3, Averages.median(List.of(90L, 1L, 3L)));
        assertEquals(2.5, Averages.median(List.of(90L, 1L, 3L, 2L)));
    }

    @Test
    void geometricMean() {
        assertEquals(10, Averages.geometricMean(List.of(1, 100), Integer::doubleValue), 1e-9);
    }
}
