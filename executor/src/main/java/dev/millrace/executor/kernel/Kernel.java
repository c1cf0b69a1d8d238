package dev.millrace.executor.kernel;

import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Tier;
import org.jspecify.annotations.Nullable;

/** Computes one function for a batch, on one thread. Its result is in the buffer, or shares the arguments' arrays. */
public interface Kernel {
    /** Null if the arguments are not in a form or range that it handles, or if any row would fail. */
    @Nullable
    Vector apply(Vector[] arguments, int count, VectorBuffer buffer);

    /** For the cost model, which takes a plain kernel on text to be dearer. */
    default Tier tier() {
        return Tier.KERNEL;
    }

    /** The same kernel at another cost. */
    static @Nullable Kernel inTier(Tier tier, @Nullable Kernel kernel) {
        return kernel == null
                ? null
                : new Kernel() {
                    @Override
                    public @Nullable Vector apply(Vector[] arguments, int count, VectorBuffer buffer) {
                        return kernel.apply(arguments, count, buffer);
                    }

                    @Override
                    public Tier tier() {
                        return tier;
                    }
                };
    }

    /** An argument less what the result does not depend on. H2's evaluator is called once for rows that agree in this. */
    default Vector significantPart(Vector argument, int count, VectorBuffer buffer) {
        return argument;
    }
}
