package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Sender;
import io.rankgrove.model.time.Window;
import java.util.List;

/**
 * The time that one sender's ranges speak for.
 *
 * @param resolutionNs the distance between the samples to which its older ranges were coarsened, or
 *     1 if all are exact
 * @param coarseUntilNs the last end among those older ranges
 */
public record CaptureWindow(Sender sender, Window window, long resolutionNs, long coarseUntilNs) {
  /** Their ranks, each once. */
  public static List<Integer> ranks(List<CaptureWindow> captures) {
    return captures.stream().map(capture -> capture.sender.rank()).distinct().toList();
  }
}
