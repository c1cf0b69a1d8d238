package dev.millrace.executor.spill;

import dev.millrace.executor.memory.Reservation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A buffer that grows. */
final class BlockOutput {
    private ByteBuffer buffer;

    BlockOutput(long capacity) {
        buffer = allocate(Reservation.grownCapacity(0, capacity));
    }

    /** The buffer, with room for so many more bytes. It replaces the one returned before. */
    ByteBuffer withRoom(long bytes) {
        if (buffer.remaining() < bytes) {
            buffer = allocate(Reservation.grownCapacity(buffer.capacity(), buffer.position() + bytes))
                    .put(buffer.flip());
        }
        return buffer;
    }

    private static ByteBuffer allocate(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }
}
