/** A small real workload to show the pipeline with. */
@NullMarked
package io.rankgrove.cli.internal.demo;

import org.jspecify.annotations.NullMarked;
