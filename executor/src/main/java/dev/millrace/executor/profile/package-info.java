/** What each operator of a run did, for EXPLAIN ANALYZE. */
@NullMarked
package dev.millrace.executor.profile;

import org.jspecify.annotations.NullMarked;
