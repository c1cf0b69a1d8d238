package dev.millrace.cli.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class AnswerComparisonTest {
    private static final List<Answer.Column> COLUMNS =
            List.of(new Answer.Column("K", "INTEGER", 32, 0), new Answer.Column("V", "NUMERIC", 15, 2));

    @Test
    void equalAnswersAgree() {
        assertEquals(Optional.empty(), sorted(answer(), answer()));
        assertEquals(Optional.empty(), sorted(answer(1, null, 2, new byte[] {7}), answer(1, null, 2, new byte[] {7})));
    }

    @Test
    void noticesAValue() {
        assertEquals(
                Optional.of("row 2, column V: expected b (String) but got NULL"),
                sorted(answer(1, "a", 2, "b"), answer(1, "a", 2, null)));
    }

    @Test
    void noticesAScale() {
        assertEquals(
                Optional.of("row 1, column V: expected 1.50 (BigDecimal, scale 2) but got 1.5 (BigDecimal, scale 1)"),
                sorted(answer(1, new BigDecimal("1.50")), answer(1, new BigDecimal("1.5"))));
    }

    @Test
    void noticesAClass() {
        assertEquals(
                Optional.of("row 1, column V: expected 5 (Long) but got 5 (Integer)"),
                sorted(answer(1, 5L), answer(1, 5)));
    }

    @Test
    void noticesAMissingRow() {
        assertEquals(Optional.of("expected 2 rows but got 1"), sorted(answer(1, "a", 2, "b"), answer(1, "a")));
    }

    @Test
    void noticesMetadata() {
        Answer other = new Answer(List.of(COLUMNS.get(0), new Answer.Column("V", "NUMERIC", 15, 3)), List.of());
        assertTrue(sorted(answer(), other).orElseThrow().contains("V NUMERIC(15,3)"));
    }

    @Test
    void onlyTiesMayChangePlaces() {
        Answer expected = answer(1, "a", 1, "b", 2, "c");
        assertEquals(Optional.empty(), sorted(expected, answer(1, "b", 1, "a", 2, "c")));
        assertTrue(sorted(expected, answer(1, "a", 2, "c", 1, "b")).isPresent());
    }

    @Test
    void decimalsThatDifferOnlyInScaleTieButStayDistinct() {
        BigDecimal shorter = new BigDecimal("1.5");
        BigDecimal longer = new BigDecimal("1.50");
        Answer expected = answer(shorter, "a", longer, "b");
        assertEquals(Optional.empty(), sorted(expected, answer(longer, "b", shorter, "a")));
        assertTrue(sorted(expected, answer(longer, "a", shorter, "b")).isPresent());
    }

    @Test
    void aTotalOrderLetsNoRowsChangePlaces() {
        assertTrue(AnswerComparison.difference(answer(1, "a", 1, "b"), answer(1, "b", 1, "a"), Query.TOTAL_ORDER)
                .isPresent());
    }

    @Test
    void withoutAnOrderDuplicatesStillCount() {
        Answer expected = answer(1, "a", 1, "a", 2, "b");
        assertEquals(
                Optional.empty(), AnswerComparison.difference(expected, answer(2, "b", 1, "a", 1, "a"), List.of()));
        assertTrue(AnswerComparison.difference(expected, answer(1, "a", 2, "b", 2, "b"), List.of())
                .isPresent());
    }

    private static Optional<String> sorted(Answer expected, Answer actual) {
        return AnswerComparison.difference(expected, actual, List.of("k"));
    }

    /** Two cells make a row. */
    private static Answer answer(@Nullable Object... cells) {
        return new Answer(
                COLUMNS,
                IntStream.range(0, cells.length / 2)
                        .mapToObj(row -> Arrays.asList(cells[2 * row], cells[2 * row + 1]))
                        .toList());
    }
}
