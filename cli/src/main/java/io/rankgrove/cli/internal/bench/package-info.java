/** The parts of {@code rankgrove bench}. */
@NullMarked
package io.rankgrove.cli.internal.bench;

import org.jspecify.annotations.NullMarked;
