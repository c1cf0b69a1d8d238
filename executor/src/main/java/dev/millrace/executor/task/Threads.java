package dev.millrace.executor.task;

/** Makes and ends Millrace's threads, which live in someone else's JVM. */
public final class Threads {
    private Threads() {}

    /** A thread that keeps neither the JVM running nor the class loader or thread locals of its creator alive. */
    public static Thread newDaemon(String name, Runnable body) {
        Thread thread = new Thread(null, body, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        return thread;
    }

    /** False if the system has no thread to spare. No thread of Millrace's is needed to answer a query. */
    public static boolean tryStart(Thread thread) {
        try {
            thread.start();
            return true;
        } catch (OutOfMemoryError noNativeThread) {
            return false;
        }
    }

    /** Waits for a thread that has been told to end. An interrupt stops the wait, and stays set. */
    public static void awaitEnd(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
