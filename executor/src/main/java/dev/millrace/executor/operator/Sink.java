package dev.millrace.executor.operator;

/**
 * The end of one or more pipelines.
 *
 * @param <R> the state of one run of morsels
 */
public interface Sink<R extends Operator> {
    /** May be called from any thread. */
    R openRun();

    /** The run has all its rows, and now waits for the others. This is called on the thread that filled it. */
    default void endRun(R run) {}

    /** Takes the finished runs one by one, in the order of their rows, on the statement's thread. */
    void accept(R run);

    /** Whether it can be satisfied before its input ends. */
    default boolean stopsEarly() {
        return false;
    }

    /** Whether the runs so far are all that it needs. */
    default boolean isSatisfied() {
        return false;
    }
}
