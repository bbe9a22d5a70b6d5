package io.rankgrove.merge.internal.publish;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The warnings of a tree that is published without its paths. */
final class Omissions {
  private static final Logger LOG = LoggerFactory.getLogger(Omissions.class);
  private static final String START = "this tree has no paths: ";
  private static final String LARGER_HEAP =
      "; restart the server with a larger heap (-Xmx in JAVA_OPTS), or record fewer paths";

  private Omissions() {}

  static String explain(Throwable cause) {
    if (cause instanceof MemoryAllowance.ExceededException) {
      return START + cause.getMessage() + ", a quarter of the heap" + LARGER_HEAP;
    }
    if (cause instanceof OutOfMemoryError) {
      return START + "the server ran out of memory while summing it up" + LARGER_HEAP;
    }
    if (cause instanceof BadInputException) {
      return START + cause.getMessage();
    }
    LOG.debug("Summing up failed", cause);
    return START
        + "summing it up failed with "
        + cause
        + "; it is tried again when the job changes";
  }
}
