/**
 * Loops that are generated as bytecode, to do in one pass over packed arrays what kernels do in several. A new class runs
 * slowly until the JIT compiler has seen it, so a loop is generated only for a shape that has had many rows. Other
 * packages get a {@code FusedLoop} from the {@code LoopCache}, and see nothing else.
 */
@NullMarked
package dev.millrace.executor.fuse;

import org.jspecify.annotations.NullMarked;
