package dev.millrace.executor.task;

/**
 * Divides a loop over rows among the workers.
 *
 * @param rowsPerChunk so many rows are worth a thread's waking up
 */
public record Chunks(Workers workers, int rowsPerChunk) {
    /** The body of a loop, for the rows from one up to but excluding another. */
    public interface Task {
        void run(int from, int to);
    }

    /** Runs the task on chunks that together cover the rows, in no particular order. */
    public void forEach(int rows, Task task) {
        workers.forEach(count(rows), chunk -> {
            int from = chunk * rowsPerChunk;
            task.run(from, (int) Math.min(rows, (long) from + rowsPerChunk));
        });
    }

    /** As many of the workers as so many rows can keep busy. */
    public Workers workersFor(int rows) {
        return count(rows) > 1 ? workers : new Workers(1, workers.token());
    }

    public int count(int rows) {
        return (int) (((long) rows + rowsPerChunk - 1) / rowsPerChunk);
    }
}
