/** The merger as the server sees it: starting it, and reading jobs from whoever holds them. */
@NullMarked
package io.rankgrove.merge.internal;

import org.jspecify.annotations.NullMarked;
