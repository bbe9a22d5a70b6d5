package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Internal;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;

/** A frame would hold more than {@link Limit#FRAME_VALUES} or {@link Limit#REPLY_BYTES} allows. */
public final class FrameTooLargeException extends BadInputException {
  private FrameTooLargeException(Message message) {
    super(message);
  }

  /** Refuses a reply of about this many bytes if they are past the limit. */
  @Internal
  public static void checkReply(long bytes, Limits limits, Message narrowingOptions) {
    long limit = limits.get(Limit.REPLY_BYTES);
    if (bytes > limit) {
      throw new FrameTooLargeException(
          Message.of(
              "the reply would take about %,d bytes, past the limit of %,d; narrow it with %s,"
                  + " or raise the limit with %s",
              bytes, limit, narrowingOptions, Message.limit(Limit.REPLY_BYTES)));
    }
  }

  /** Refuses a frame of this many numbers if they are past the limit. */
  @Internal
  public static void check(long numbers, Limits limits) {
    if (numbers > limits.get(Limit.FRAME_VALUES)) {
      Message options = Message.anyOption("rank", "thread", "collapse");
      check(numbers, limits, "the frame", Message.of("by starting with %s", options));
    }
  }

  /** The same for another kind of answer, with the way to narrow it. */
  @Internal
  public static void check(long numbers, Limits limits, String what, Message how) {
    long limit = limits.get(Limit.FRAME_VALUES);
    if (numbers > limit) {
      throw new FrameTooLargeException(
          Message.of(
              "%s has at least %,d values, past the limit of %,d; narrow it %s, or raise the limit"
                  + " with %s",
              what, numbers, limit, how, Message.limit(Limit.FRAME_VALUES)));
    }
  }
}
