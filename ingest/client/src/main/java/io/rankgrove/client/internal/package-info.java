/**
 * Kafka plumbing that Rankgrove's own commands share. Nothing here is a promise to other programs.
 */
@NullMarked
package io.rankgrove.client.internal;

import org.jspecify.annotations.NullMarked;
