/** Benchmarks of the analyses, which need no server. */
@NullMarked
package io.rankgrove.bench.analysis;

import org.jspecify.annotations.NullMarked;
