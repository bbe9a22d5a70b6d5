/** All of {@code rankgrove run} but its options and the parent of the command, which is run.sh. */
@NullMarked
package io.rankgrove.run;

import org.jspecify.annotations.NullMarked;
