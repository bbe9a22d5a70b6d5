/**
 * Which launch a process belongs to, and its rank there. The recorders for C and Python must find
 * the same, to the letter. {@code ingest/launches.txt} has the cases.
 */
@NullMarked
package io.rankgrove.client.internal.launch;

import org.jspecify.annotations.NullMarked;
