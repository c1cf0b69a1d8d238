package dev.millrace.executor.spill;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Files in a directory, opened with DELETE_ON_CLOSE. Unix unlinks such a file as it is opened, and Windows deletes it
 * with its last handle, so not even a killed process leaves one behind. The JDK closes a channel that is unreachable.
 */
public final class TemporaryFiles implements SpillDisk {
    /** The JDK copies through a native buffer of a transfer's size, which it then keeps for the thread. */
    private static final int MAX_TRANSFER = 64 << 10;

    private static final long BYTES_BETWEEN_SPACE_CHECKS = 16 << 20;

    private final Supplier<Path> directory;

    private interface Transfer {
        int run(ByteBuffer buffer, long position) throws IOException;
    }

    public TemporaryFiles(Supplier<Path> directory) {
        this.directory = directory;
    }

    /** In the directory that H2 uses for its own large results. */
    public static TemporaryFiles inDefaultDirectory() {
        return new TemporaryFiles(() -> Path.of(System.getProperty("java.io.tmpdir")));
    }

    @Override
    public SpillDisk.File create() throws IOException {
        Path parent = directory.get();
        FileAttribute<?>[] ownerOnly =
                parent.getFileSystem().supportedFileAttributeViews().contains("posix")
                        ? new FileAttribute<?>[] {
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                        }
                        : new FileAttribute<?>[0];
        Set<StandardOpenOption> options = EnumSet.of(
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        return new OpenFile(
                parent, FileChannel.open(parent.resolve("millrace-" + UUID.randomUUID() + ".tmp"), options, ownerOnly));
    }

    private record OpenFile(Path directory, FileChannel channel) implements SpillDisk.File {
        @Override
        public void write(long position, byte[] bytes, int length) throws IOException {
            long end = position + length;
            // The database may be on the same disk, so a file takes at most half of the space that was free.
            if (end / BYTES_BETWEEN_SPACE_CHECKS != position / BYTES_BETWEEN_SPACE_CHECKS
                    && directory.toFile().getUsableSpace() < end) {
                throw new IOException("too little space is left on the disk");
            }
            transfer(channel::write, position, bytes, length);
        }

        @Override
        public void read(long position, byte[] into) throws IOException {
            transfer(channel::read, position, into, into.length);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }

        private static void transfer(Transfer transfer, long position, byte[] bytes, int length) throws IOException {
            // A channel closes itself if it is used by a thread whose interrupt flag is set.
            boolean interrupted = Thread.interrupted();
            try {
                int done = 0;
                while (done < length) {
                    int moved = transfer.run(
                            ByteBuffer.wrap(bytes, done, Math.min(MAX_TRANSFER, length - done)), position + done);
                    if (moved < 0) {
                        throw new EOFException("a temporary file is shorter than what was written to it");
                    }
                    done += moved;
                }
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }
}
