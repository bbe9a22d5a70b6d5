/** What a part of the benchmark is, and what it reports. */
@NullMarked
package io.rankgrove.bench.part;

import org.jspecify.annotations.NullMarked;
