/** Classes that are public only because Kafka makes them by name. */
@NullMarked
package io.rankgrove.broker.internal;

import org.jspecify.annotations.NullMarked;
