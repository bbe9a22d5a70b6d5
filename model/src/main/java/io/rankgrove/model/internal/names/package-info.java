/** How users name runs, whether those are a server's jobs or lie in files. */
@NullMarked
package io.rankgrove.model.internal.names;

import org.jspecify.annotations.NullMarked;
