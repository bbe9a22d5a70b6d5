/** The call graphs that gprof2dot writes for Graphviz. */
@NullMarked
package io.rankgrove.readers.internal.gprof2dot;

import org.jspecify.annotations.NullMarked;
