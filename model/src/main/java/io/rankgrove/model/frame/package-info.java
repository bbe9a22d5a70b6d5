/** Graph frames: a call graph with a table of numbers per node, rank and thread. */
@NullMarked
package io.rankgrove.model.frame;

import org.jspecify.annotations.NullMarked;
