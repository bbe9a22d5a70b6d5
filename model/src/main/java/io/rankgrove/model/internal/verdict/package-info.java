/** The rules by which views and alerts alike find slow ranks and hangs. They read no job. */
@NullMarked
package io.rankgrove.model.internal.verdict;

import org.jspecify.annotations.NullMarked;
