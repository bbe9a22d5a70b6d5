/** Samples the threads of a JVM, and divides the time of a recorder's regions among the samples. */
@NullMarked
package io.rankgrove.client.internal.sampling;

import org.jspecify.annotations.NullMarked;
