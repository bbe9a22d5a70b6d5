/** A Kafka broker that runs inside the calling process. */
@NullMarked
package io.rankgrove.broker;

import org.jspecify.annotations.NullMarked;
