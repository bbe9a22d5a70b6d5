/** Follows a directory of spool segments and profiles. */
@NullMarked
package io.rankgrove.intake.watch;

import org.jspecify.annotations.NullMarked;
