/** The records that travel through Kafka, and the topics that carry them. */
@NullMarked
package io.rankgrove.schemas;

import org.jspecify.annotations.NullMarked;
