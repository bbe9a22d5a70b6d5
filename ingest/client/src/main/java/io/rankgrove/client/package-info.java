/** Recording call trees, sending fragments, and reading merged trees from Kafka. */
@NullMarked
package io.rankgrove.client;

import org.jspecify.annotations.NullMarked;
