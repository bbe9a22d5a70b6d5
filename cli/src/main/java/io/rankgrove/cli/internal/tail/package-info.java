/** Prints the changes of the topic of merged trees. */
@NullMarked
package io.rankgrove.cli.internal.tail;

import org.jspecify.annotations.NullMarked;
