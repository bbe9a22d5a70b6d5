package io.rankgrove.server.access;

import io.javalin.http.Context;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records who asked for a job's deletion. It is told first, since a deletion that times out may
 * still take effect. The merger logs each one that it applies, wherever that came from.
 */
public final class DeletionLog {
  private static final Logger LOG = LoggerFactory.getLogger(DeletionLog.class);

  private DeletionLog() {}

  public static void requested(String job, Context request) {
    LOG.info(
        "Deleting job '{}' for {}, by {} {}",
        job,
        Caller.of(request).description(),
        request.method().name(),
        request.path());
  }

  public static void expired(String job, Duration silence) {
    LOG.info("Deleting job '{}' by expiry, after {} s without data", job, silence.toSeconds());
  }
}
