package dev.millrace.tests.memory;

import dev.millrace.executor.spill.SpillDisk;
import dev.millrace.executor.spill.TemporaryFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Real temporary files, on a disk that keeps count, has a size, and can act on each write. */
final class ObservedDisk implements SpillDisk {
    private final SpillDisk files;
    private final AtomicInteger openFiles = new AtomicInteger();
    private final AtomicInteger createdFiles = new AtomicInteger();
    private final AtomicLong written = new AtomicLong();
    private volatile long capacity = Long.MAX_VALUE;
    private volatile Consumer<byte[]> onWrite = bytes -> {};
    private volatile boolean readable = true;

    ObservedDisk(Path directory) {
        files = new TemporaryFiles(() -> directory);
    }

    int createdFiles() {
        return createdFiles.get();
    }

    int openFiles() {
        return openFiles.get();
    }

    /** The bytes written since the last call. */
    long takeWritten() {
        return written.getAndSet(0);
    }

    void fillAfter(long bytes) {
        written.set(0);
        capacity = bytes;
    }

    void onWrite(Consumer<byte[]> action) {
        onWrite = action;
    }

    void failReads() {
        readable = false;
    }

    @Override
    public SpillDisk.File create() throws IOException {
        SpillDisk.File file = files.create();
        AtomicBoolean open = new AtomicBoolean(true);
        openFiles.incrementAndGet();
        createdFiles.incrementAndGet();
        return new SpillDisk.File() {
            @Override
            public void write(long position, byte[] bytes, int length) throws IOException {
                if (written.addAndGet(length) > capacity) {
                    throw new IOException("No space left on device");
                }
                onWrite.accept(Arrays.copyOf(bytes, length));
                file.write(position, bytes, length);
            }

            @Override
            public void read(long position, byte[] into) throws IOException {
                if (!readable) {
                    throw new IOException("Input/output error");
                }
                file.read(position, into);
            }

            @Override
            public void close() throws IOException {
                file.close();
                openFiles.addAndGet(open.getAndSet(false) ? -1 : 0);
            }
        };
    }
}
