package dev.millrace.driver.policy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PagePinsTest {
    private final PagePins pins = new PagePins();

    @Test
    void pinsHoldUntilAChangeIsSeen() {
        assertTrue(pins.holdAfter(DataVersion.UNKNOWN));
        assertTrue(pins.holdAfter(7));
        assertTrue(pins.holdAfter(DataVersion.UNKNOWN));
        assertFalse(pins.holdAfter(8));
    }

    @Test
    void firstToClaimAPageKeepsIt() {
        assertEquals(Contender.H2, pins.claim(new PagePins.Page(1, 0, true), Contender.H2));
        assertEquals(Contender.H2, pins.claim(new PagePins.Page(1, 0, true), Contender.ENGINE_PLAN));
        assertNull(pins.pinOf(new PagePins.Page(2, 0, true)));
    }

    @Test
    void topTenIsFreeUntilSomeoneAsksForAnotherPage() {
        pins.claim(new PagePins.Page(1, 0, false), Contender.H2);
        assertEquals(Contender.ENGINE_PLAN, pins.claim(new PagePins.Page(1, 0, false), Contender.ENGINE_PLAN));
        assertEquals(Contender.ENGINE_PLAN, pins.pinOf(new PagePins.Page(1, 10, false)));
        assertEquals(Contender.ENGINE_PLAN, pins.pinOf(new PagePins.Page(1, 0, false)));
    }

    @Test
    void noPinIsForgottenAmongManyValues() {
        List<Contender> given = new ArrayList<>();
        for (int value = 0; value < 3 * PagePins.MAX_PINS; value++) {
            given.add(pins.claim(
                    new PagePins.Page(value, 0, true), value % 2 == 0 ? Contender.H2 : Contender.ENGINE_PLAN));
        }
        for (int value = 0; value < given.size(); value++) {
            assertEquals(given.get(value), pins.pinOf(new PagePins.Page(value, 10, true)));
        }
    }
}
