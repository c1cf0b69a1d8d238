package dev.millrace.executor.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.task.QueryCancelledException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The two bounds on running queries, and the accounting of a reservation. */
class MemoryBudgetTest {
    private static final int MEGABYTE = 1 << 20;

    @Test
    void refusesBeyondTheLimit() {
        MemoryBudget budget = new MemoryBudget(100, () -> MEGABYTE);
        budget.reserve(60);
        assertThrows(MemoryRefusedException.class, () -> budget.reserve(41));
        budget.reserve(40);
        assertEquals(100, budget.reserved());
    }

    @Test
    void refusesBeyondHalfOfTheFreeHeap() {
        MemoryBudget budget = new MemoryBudget(MEGABYTE, () -> 1000);
        budget.reserve(500);
        MemoryRefusedException refusal = assertThrows(MemoryRefusedException.class, () -> budget.reserve(1));
        assertTrue(refusal.getMessage().contains("free heap"), refusal.getMessage());
    }

    @Test
    void releasedBytesServeTheSameReservationAgain() {
        MemoryBudget budget = new MemoryBudget(MEGABYTE, () -> 64L * MEGABYTE);
        try (Reservation reservation = new Reservation(budget)) {
            for (int round = 0; round < 3; round++) {
                reservation.reserve(MEGABYTE);
                reservation.release(MEGABYTE);
            }
            assertEquals(MEGABYTE, reservation.peakBytes());
        }
        assertEquals(0, budget.reserved());
    }

    @Test
    void lastBytesOfTheBudgetCanBeReserved() {
        MemoryBudget budget = new MemoryBudget(1000, () -> MEGABYTE);
        try (Reservation reservation = new Reservation(budget)) {
            reservation.reserve(10);
            reservation.reserve(990);
            assertThrows(MemoryRefusedException.class, () -> reservation.reserve(1));
        }
    }

    @Test
    void growingAnArrayNeedsRoomForBothCopies() {
        MemoryBudget budget = new MemoryBudget(MEGABYTE, () -> 64L * MEGABYTE);
        try (Reservation reservation = new Reservation(budget)) {
            long[] half = reservation.longs(MEGABYTE / Long.BYTES / 2);
            assertThrows(MemoryRefusedException.class, () -> reservation.resize(half, half.length + 1));
        }
        assertEquals(0, budget.reserved());
    }

    @Test
    void onlyTheFirstMegabytesOfPlanningAreBesideTheLimit() {
        MemoryBudget budget = new MemoryBudget(MEGABYTE, () -> 64L * MEGABYTE);
        budget.reserveForPlanning(4 * MEGABYTE, Optional.empty());
        assertEquals(MEGABYTE, budget.available());
        budget.reserveForPlanning(MEGABYTE, Optional.empty());
        assertEquals(0, budget.available());
        assertThrows(MemoryRefusedException.class, () -> budget.reserveForPlanning(1, Optional.empty()));
    }

    @Test
    void allPlanningCountsAgainstTheFreeHeap() {
        MemoryBudget budget = new MemoryBudget(MEGABYTE, () -> 1000);
        budget.reserveForPlanning(400, Optional.empty());
        assertThrows(MemoryRefusedException.class, () -> budget.reserve(101));
    }

    /** A token is asked between the steps of a wait, so it can stand in for the other query. */
    @Test
    void planningWaitsForOtherQueriesToEnd() {
        MemoryBudget budget = new MemoryBudget(MEGABYTE, () -> 1000);
        budget.reserve(500);
        budget.reserveForPlanning(400, Optional.of(new CancelToken(() -> {
            budget.release(budget.reserved());
            return false;
        })));
        assertEquals(400, budget.reserved());
    }

    @Test
    void waitIsCancellableAndBoundedAndNeverInVain() {
        MemoryBudget budget = new MemoryBudget(MEGABYTE, () -> 1000);
        budget.reserve(500);
        Optional<CancelToken> cancelled = Optional.of(new CancelToken(() -> true));
        assertThrows(QueryCancelledException.class, () -> budget.reserveForPlanning(400, cancelled));
        assertThrows(
                MemoryRefusedException.class, () -> budget.reserveForPlanning(400, Optional.of(new CancelToken())));
        assertThrows(MemoryRefusedException.class, () -> budget.reserveForPlanning(501, cancelled));
    }

    @Test
    void capacityNeverOverflows() {
        assertTrue(Reservation.grownCapacity(1 << 30, (1 << 30) + 1L) > 1 << 30);
        assertThrows(MemoryRefusedException.class, () -> Reservation.grownCapacity(16, 1L << 31));
    }
}
