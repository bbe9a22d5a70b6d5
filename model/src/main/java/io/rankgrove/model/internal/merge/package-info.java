/** The merge rules, over storage that others provide. */
@NullMarked
package io.rankgrove.model.internal.merge;

import org.jspecify.annotations.NullMarked;
