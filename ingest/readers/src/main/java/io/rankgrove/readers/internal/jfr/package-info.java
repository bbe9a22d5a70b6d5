/**
 * Recordings of the Java Flight Recorder, and of async-profiler in that format.
 *
 * <p>A chunk describes its own types, and is read by that description. No library fits: the JDK's
 * refuses a chunk with an empty constant pool and depends on the JVM's log settings,
 * async-profiler's gives Java and native samples as one kind, and Mission Control's takes threads
 * with one system id for the same.
 */
@NullMarked
package io.rankgrove.readers.internal.jfr;

import org.jspecify.annotations.NullMarked;
