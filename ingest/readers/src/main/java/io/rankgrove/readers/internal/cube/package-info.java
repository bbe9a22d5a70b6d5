/** Score-P's and Scalasca's profiles, in the Cube 4 format. */
@NullMarked
package io.rankgrove.readers.internal.cube;

import org.jspecify.annotations.NullMarked;
