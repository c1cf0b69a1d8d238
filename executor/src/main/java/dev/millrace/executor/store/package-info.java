/**
 * The column store: a cache of H2's tables that is never stale. Each use compares it with the snapshot of the
 * statement at hand and reads again just the key ranges that differ, so one cache serves every session and isolation
 * level. It is only softly reachable while no query uses it.
 */
@NullMarked
package dev.millrace.executor.store;

import org.jspecify.annotations.NullMarked;
