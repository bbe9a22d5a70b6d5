/** Wires the broker, the merger and the HTTP API into one running service. */
@NullMarked
package io.rankgrove.cli.internal.service;

import org.jspecify.annotations.NullMarked;
