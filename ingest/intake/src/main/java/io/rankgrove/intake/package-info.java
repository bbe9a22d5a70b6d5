/** The way from files and requests into the fragments topic, whichever transport called. */
@NullMarked
package io.rankgrove.intake;

import org.jspecify.annotations.NullMarked;
