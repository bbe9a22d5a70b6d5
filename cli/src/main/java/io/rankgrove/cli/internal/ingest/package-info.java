/** Sends profile files to a job, through a server or straight to Kafka. */
@NullMarked
package io.rankgrove.cli.internal.ingest;

import org.jspecify.annotations.NullMarked;
