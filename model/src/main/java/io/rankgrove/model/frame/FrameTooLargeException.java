package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import java.util.Locale;

/** A frame would hold more numbers than {@link Limit#FRAME_VALUES} allows. */
public final class FrameTooLargeException extends BadInputException {
  private FrameTooLargeException(String message) {
    super(message);
  }

  /** Refuses a frame of this many numbers if they are past the limit. */
  public static void check(long numbers, Limits limits) {
    long limit = limits.get(Limit.FRAME_VALUES);
    if (numbers > limit) {
      throw new FrameTooLargeException(
          String.format(
              Locale.ROOT,
              "the frame has at least %,d values, past the limit of %,d; narrow it by starting with"
                  + " --rank, --thread or --collapse, or raise the limit with --limit %s=N",
              numbers,
              limit,
              Limit.FRAME_VALUES.option()));
    }
  }
}
