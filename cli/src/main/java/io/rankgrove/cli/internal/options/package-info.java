/** Options that several commands share. */
@NullMarked
package io.rankgrove.cli.internal.options;

import org.jspecify.annotations.NullMarked;
