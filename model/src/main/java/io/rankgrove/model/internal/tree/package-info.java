/** A call tree with dense ids, and the numbers at its nodes. */
@NullMarked
package io.rankgrove.model.internal.tree;

import org.jspecify.annotations.NullMarked;
