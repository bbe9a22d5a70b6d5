/** Simulated jobs. */
@NullMarked
package io.rankgrove.server.demo;

import org.jspecify.annotations.NullMarked;
