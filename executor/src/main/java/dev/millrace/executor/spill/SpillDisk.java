package dev.millrace.executor.spill;

import java.io.Closeable;
import java.io.IOException;

/** Where spilled bytes go. */
public interface SpillDisk {
    /** An empty file that nobody else can open, and that is gone once it is closed or the process has ended. */
    File create() throws IOException;

    /** Several threads may read and write different parts at once. */
    interface File extends Closeable {
        void write(long position, byte[] bytes, int length) throws IOException;

        /** Fills the array. */
        void read(long position, byte[] into) throws IOException;
    }
}
