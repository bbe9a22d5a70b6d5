/** Fragments, their keys and metrics, and the merge of a job in memory. */
@NullMarked
package io.rankgrove.model;

import org.jspecify.annotations.NullMarked;
