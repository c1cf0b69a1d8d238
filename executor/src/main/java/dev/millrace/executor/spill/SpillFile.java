package dev.millrace.executor.spill;

import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.profile.OperatorProfile.Figure;
import dev.millrace.executor.profile.Profile;
import dev.millrace.executor.vector.RowSet;
import dev.millrace.executor.vector.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Blocks of rows, appended by any thread and read in any order. The first few stay on the heap, so that a handful of
 * rows needs no file.
 */
public final class SpillFile implements AutoCloseable {
    /** A block's entry in the lists of its spool, which stay on the heap. */
    private static final int ENTRY_BYTES = 56;

    /** The part of that which is the block's own record. */
    private static final int RECORD_BYTES = 40;

    private static final int MIN_BLOCK_BYTES = 4 << 10;
    private static final int MAX_BLOCK_BYTES = 256 << 10;
    /** Dealing rows out and merging them hold a block for each of a few dozen spools. */
    private static final int BLOCKS_IN_FREE_MEMORY = 256;

    private final SpillDisk disk;
    private final Reservation memory;
    private final Profile profile;
    private final BlockCodec codec;
    private final int blockRows;
    private final long blockBytes;
    private long residentBytes;
    private long length;
    private @Nullable OnDisk onDisk;

    private record OnDisk(SpillDisk.File file, Scrambler scrambler) {}

    /**
     * Up to a batch of rows.
     *
     * @param heapBytes what they take once they are read
     * @param resident their encoding, if it is not in the file
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Block(int rows, long heapBytes, long position, int length, byte @Nullable [] resident) {}

    /** @param context its memory is charged with what stays on the heap */
    public SpillFile(SpillDisk disk, ExecutionContext context) {
        this.disk = disk;
        this.memory = context.memory();
        this.profile = context.profile();
        this.codec = new BlockCodec(context.host().opaqueCodec());
        this.blockRows = context.batchSize();
        this.blockBytes =
                Math.max(MIN_BLOCK_BYTES, Math.min(MAX_BLOCK_BYTES, memory.available() / BLOCKS_IN_FREE_MEMORY));
    }

    /** The most rows in a block. */
    int blockRows() {
        return blockRows;
    }

    /** The most heap that the rows of a block take, unless it has only one. */
    long blockBytes() {
        return blockBytes;
    }

    @SuppressWarnings("ByteBufferBackingArray") // The codec allocates the buffer.
    Block append(RowSet rows, long heapBytes) {
        memory.reserve(ENTRY_BYTES);
        ByteBuffer encoded = codec.encode(rows, heapBytes);
        int size = encoded.position();
        if (staysOnHeap(size)) {
            memory.reserve(size);
            return new Block(rows.size(), heapBytes, 0, size, Arrays.copyOf(encoded.array(), size));
        }
        try {
            OnDisk target = open();
            long position = allocate(size);
            target.scrambler().apply(position, encoded.array(), size);
            target.file().write(position, encoded.array(), size);
            profile.add(Figure.SPILLED_BYTES, size);
            return new Block(rows.size(), heapBytes, position, size, null);
        } catch (IOException e) {
            throw new SpillFailedException(e);
        }
    }

    /** @param columns positions in the block; the vector for a negative one is left null */
    Vector[] read(Block block, int[] columns) {
        byte[] bytes = block.resident();
        if (bytes == null) {
            bytes = new byte[block.length()];
            try {
                OnDisk source = open();
                source.file().read(block.position(), bytes);
                source.scrambler().apply(block.position(), bytes, bytes.length);
            } catch (IOException e) {
                throw new SpillFailedException(e);
            }
        }
        return codec.decode(bytes, block.rows(), columns);
    }

    /** Frees the heap of a block that is no longer referenced. Its place in the file is not used again. */
    void forget(Block block) {
        memory.release(RECORD_BYTES + (block.resident() == null ? 0L : block.length()));
    }

    @Override
    public synchronized void close() {
        try {
            if (onDisk != null) {
                onDisk.file().close();
            }
        } catch (IOException e) {
            // Nothing in it is needed any more, and the system has given up the handle all the same.
            onDisk = null;
        }
    }

    private synchronized boolean staysOnHeap(int size) {
        residentBytes += size;
        return residentBytes <= blockBytes;
    }

    private synchronized long allocate(int size) {
        length += size;
        return length - size;
    }

    private synchronized OnDisk open() throws IOException {
        if (onDisk == null) {
            Scrambler scrambler = new Scrambler();
            onDisk = new OnDisk(disk.create(), scrambler);
        }
        return onDisk;
    }
}
