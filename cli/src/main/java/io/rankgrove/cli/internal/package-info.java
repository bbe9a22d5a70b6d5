/** What the subcommands share. Nothing here is a promise to other programs. */
@NullMarked
package io.rankgrove.cli.internal;

import org.jspecify.annotations.NullMarked;
