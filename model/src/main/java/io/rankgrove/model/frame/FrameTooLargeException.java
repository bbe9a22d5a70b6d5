package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Internal;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import java.util.Locale;

/** A frame would hold more than {@link Limit#FRAME_VALUES} or {@link Limit#REPLY_BYTES} allows. */
public final class FrameTooLargeException extends BadInputException {
  private FrameTooLargeException(String message) {
    super(message);
  }

  /**
   * Refuses a reply of about this many bytes if they are past the limit, naming the options that
   * narrow it.
   */
  @Internal
  public static void checkReply(long bytes, Limits limits, String options) {
    long limit = limits.get(Limit.REPLY_BYTES);
    if (bytes > limit) {
      throw new FrameTooLargeException(
          String.format(
              Locale.ROOT,
              "the reply would take about %,d bytes, past the limit of %,d; narrow it with %s,"
                  + " or start the server with --limit %s=N",
              bytes,
              limit,
              options,
              Limit.REPLY_BYTES.option()));
    }
  }

  /** Refuses a frame of this many numbers if they are past the limit. */
  @Internal
  public static void check(long numbers, Limits limits) {
    check(numbers, limits, "the frame", "by starting with --rank, --thread or --collapse");
  }

  /** The same for another kind of answer, with the way to narrow it. */
  @Internal
  public static void check(long numbers, Limits limits, String what, String how) {
    long limit = limits.get(Limit.FRAME_VALUES);
    if (numbers > limit) {
      throw new FrameTooLargeException(
          String.format(
              Locale.ROOT,
              "%s has at least %,d values, past the limit of %,d; narrow it %s, or raise the limit"
                  + " with --limit %s=N",
              what,
              numbers,
              limit,
              how,
              Limit.FRAME_VALUES.option()));
    }
  }
}
