package dev.millrace.executor.memory;

import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.type.Reason;
import dev.millrace.planner.type.ReasonCode;
import java.util.Arrays;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory of one query, or of one load, shared by its threads. Arrays are allocated through it, and other
 * objects are reserved by estimate. Closing it returns everything to the budget.
 */
public final class Reservation implements AutoCloseable {
    /** Asking the budget is slow next to a small allocation, so it is asked for this much if it has it. */
    private static final long MIN_REQUEST = 64 << 10;

    /** A reference's size without compressed pointers. */
    private static final int REFERENCE_BYTES = 8;

    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    private final MemoryBudget budget;
    /** What this is a part of; null if it draws on the budget itself. */
    private final @Nullable Reservation whole;

    private long limit;
    private long granted;
    private long used;
    private long peak;
    private LongConsumer listener = bytes -> {};

    public Reservation(MemoryBudget budget) {
        this(budget, null, Long.MAX_VALUE);
    }

    private Reservation(MemoryBudget budget, @Nullable Reservation whole, long limit) {
        this.budget = budget;
        this.whole = whole;
        this.limit = limit;
    }

    /** A reservation within this one. Closing it frees whatever some piece of work has reserved, even one that failed. */
    public Reservation part() {
        return part(Long.MAX_VALUE);
    }

    /** The same, refusing more than so many bytes. */
    public Reservation part(long mostBytes) {
        return new Reservation(budget, this, mostBytes);
    }

    public synchronized void removeLimit() {
        limit = Long.MAX_VALUE;
    }

    /** About how much more could be reserved now. */
    public synchronized long available() {
        return Math.min(limit - used, whole == null ? budget.available() + granted - used : whole.available());
    }

    /** As {@link MemoryBudget#awaitRoom}. */
    public void awaitRoom(long bytes, CancelToken token) {
        budget.awaitRoom(bytes, token);
    }

    public synchronized long usedBytes() {
        return used;
    }

    /** A capacity of at least {@code needed} that leaves room to grow. */
    public static int grownCapacity(int current, long needed) {
        if (needed > MAX_ARRAY_LENGTH) {
            throw new MemoryRefusedException(
                    new Reason(ReasonCode.TOO_LARGE, "an intermediate result has too many rows"));
        }
        return (int) Math.min(MAX_ARRAY_LENGTH, Math.max(needed, Math.max(16, 2L * current)));
    }

    /**
     * Accounts for an allocation that is about to be made.
     *
     * @throws MemoryRefusedException if the budget has no room */
    public synchronized void reserve(long bytes) {
        if (bytes > limit - used) {
            throw new MemoryRefusedException(MemoryBudget.OVER_LIMIT);
        }
        if (whole != null) {
            whole.reserve(bytes);
        } else if (used + bytes > granted) {
            long ahead = Math.min(Math.max(MIN_REQUEST, granted / 16), budget.available());
            long request = Math.max(used + bytes - granted, ahead);
            budget.reserve(request);
            granted += request;
        }
        used += bytes;
        peak = Math.max(peak, used);
        listener.accept(bytes);
    }

    /** Makes bytes that are no longer referenced available to this reservation again. */
    public synchronized void release(long bytes) {
        if (whole != null) {
            whole.release(bytes);
        }
        used -= bytes;
        listener.accept(-bytes);
    }

    /** Has each change of the bytes in use reported, on the thread that makes it. */
    public synchronized void reportTo(LongConsumer changes) {
        listener = changes;
    }

    public synchronized long peakBytes() {
        return peak;
    }

    public long[] longs(int length) {
        reserve((long) Long.BYTES * length);
        return new long[length];
    }

    public int[] ints(int length) {
        reserve((long) Integer.BYTES * length);
        return new int[length];
    }

    public boolean[] booleans(int length) {
        reserve(length);
        return new boolean[length];
    }

    public long[] resize(long[] array, int length) {
        return resized(Long.BYTES, array.length, length, () -> Arrays.copyOf(array, length));
    }

    public int[] resize(int[] array, int length) {
        return resized(Integer.BYTES, array.length, length, () -> Arrays.copyOf(array, length));
    }

    public byte[] resize(byte[] array, int length) {
        return resized(1, array.length, length, () -> Arrays.copyOf(array, length));
    }

    public boolean[] resize(boolean[] array, int length) {
        return resized(1, array.length, length, () -> Arrays.copyOf(array, length));
    }

    public @Nullable Object[] resize(@Nullable Object[] array, int length) {
        return resized(REFERENCE_BYTES, array.length, length, () -> Arrays.copyOf(array, length));
    }

    @Override
    public synchronized void close() {
        if (whole != null) {
            release(used);
            whole.returnUnused();
            return;
        }
        budget.release(granted);
        granted = 0;
        used = 0;
    }

    private synchronized void returnUnused() {
        if (whole != null) {
            whole.returnUnused();
        } else if (granted - used > 2 * MIN_REQUEST) {
            budget.release(granted - used - MIN_REQUEST);
            granted = used + MIN_REQUEST;
        }
    }

    /** Both arrays exist during the copy. */
    private <T> T resized(long elementBytes, int oldLength, int newLength, Supplier<T> copy) {
        reserve(elementBytes * newLength);
        T resized = copy.get();
        release(elementBytes * oldLength);
        return resized;
    }
}
