/** Rankgrove's own files that hold whole jobs: saved jobs and spools. */
@NullMarked
package io.rankgrove.readers.internal.jobs;

import org.jspecify.annotations.NullMarked;
