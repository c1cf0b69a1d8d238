package dev.millrace.executor.pipeline;

import dev.millrace.executor.operator.CollectSink;
import dev.millrace.executor.operator.ExecutionContext;
import dev.millrace.executor.vector.RowSetBuilder;

/**
 * A pipeline that ends in memory.
 *
 * @param limit it may stop once it has so many rows
 */
record CollectingPipeline(Pipeline pipeline, int width, long limit, ExecutionContext context) {
    RowSetBuilder run() {
        CollectSink sink = new CollectSink(width, limit, context);
        pipeline.run(sink);
        return sink.finish();
    }
}
