/** The Kafka Streams topology: merging fragments, then publishing merged trees. */
@NullMarked
package io.rankgrove.merge.internal.topology;

import org.jspecify.annotations.NullMarked;
