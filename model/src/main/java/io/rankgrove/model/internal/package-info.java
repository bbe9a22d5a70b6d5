/** The machinery of the merge, shared with Rankgrove's other modules. Not an API: it may change. */
@NullMarked
package io.rankgrove.model.internal;

import org.jspecify.annotations.NullMarked;
