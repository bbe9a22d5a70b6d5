/** A Kafka broker that runs inside the calling process. It is no promise to other programs. */
@NullMarked
package io.rankgrove.broker;

import org.jspecify.annotations.NullMarked;
