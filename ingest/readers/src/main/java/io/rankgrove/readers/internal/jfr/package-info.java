/** Recordings of the Java Flight Recorder, and of async-profiler in that format. */
@NullMarked
package io.rankgrove.readers.internal.jfr;

import org.jspecify.annotations.NullMarked;
