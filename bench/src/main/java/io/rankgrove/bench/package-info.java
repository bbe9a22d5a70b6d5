/** The benchmarks that {@code rankgrove bench} runs. */
@NullMarked
package io.rankgrove.bench;

import org.jspecify.annotations.NullMarked;
