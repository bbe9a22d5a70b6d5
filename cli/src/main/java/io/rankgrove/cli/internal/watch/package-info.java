/** Follows a directory that jobs write spool segments and profiles into. */
@NullMarked
package io.rankgrove.cli.internal.watch;

import org.jspecify.annotations.NullMarked;
