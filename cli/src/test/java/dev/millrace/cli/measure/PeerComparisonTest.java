package dev.millrace.cli.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Date;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PeerComparisonTest {
    @Test
    void typesMayDiffer() {
        assertTrue(agree(3, 3L));
        assertTrue(agree(new BigDecimal("3.00"), BigInteger.valueOf(3)));
        assertTrue(agree(Date.valueOf("1995-03-15"), LocalDate.of(1995, 3, 15)));
        assertTrue(agree(null, null));
    }

    @Test
    void exactValuesMayNot() {
        assertFalse(agree(new BigDecimal("56586554400.7301"), new BigDecimal("56586554400.7302")));
        assertFalse(agree("a", "a "));
        assertFalse(agree(null, 0));
        assertFalse(agree(0, null));
    }

    @Test
    void aDoubleAgreesUpToRounding() {
        assertTrue(agree(new BigDecimal("0.3333"), 1.0 / 3));
        assertTrue(agree(new BigDecimal("0.333333333333333333333333"), 1.0 / 3));
        assertFalse(agree(new BigDecimal("0.3334"), 1.0 / 3));
        assertFalse(agree(new BigDecimal("0.333333330000"), 1.0 / 3));
        assertFalse(agree(3, 3.25));
    }

    @Test
    void onlyTiesMayChangePlaces() {
        Answer expected = answer(row(1, "a"), row(1, "b"), row(2, "c"));

        assertEquals(Optional.empty(), difference(expected, answer(row(1, "b"), row(1, "a"), row(2, "c"))));
        assertEquals(
                Optional.of("row 2, column K: expected 1 (Integer) but got 2 (Integer)"),
                difference(expected, answer(row(1, "a"), row(2, "c"), row(1, "b"))));
        assertEquals(
                Optional.of("row 2, column V: expected b (String) but got a (String)"),
                difference(expected, answer(row(1, "a"), row(1, "a"), row(2, "c"))));
        assertEquals(Optional.of("expected 3 rows but got 1"), difference(expected, answer(row(1, "a"))));
    }

    private static boolean agree(Object expected, Object peer) {
        return difference(answer(row(1, expected)), answer(row(1, peer))).isEmpty();
    }

    private static Optional<String> difference(Answer expected, Answer peer) {
        return AnswerComparison.differenceInValue(expected, peer, List.of("k"));
    }

    private static Object[] row(Object... values) {
        return values;
    }

    private static Answer answer(Object[]... rows) {
        return new Answer(
                List.of(new Answer.Column("K", "", 0, 0), new Answer.Column("V", "", 0, 0)),
                Arrays.stream(rows).map(Arrays::asList).toList());
    }
}
