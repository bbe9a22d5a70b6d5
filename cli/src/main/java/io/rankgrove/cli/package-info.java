/** The rankgrove command and its subcommands, one class each. */
@NullMarked
package io.rankgrove.cli;

import org.jspecify.annotations.NullMarked;
