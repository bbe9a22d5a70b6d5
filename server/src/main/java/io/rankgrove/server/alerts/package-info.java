/** Watches the running jobs, and tells of what it finds: in the API, the metrics and a webhook. */
@NullMarked
package io.rankgrove.server.alerts;

import org.jspecify.annotations.NullMarked;
