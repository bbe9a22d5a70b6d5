package io.rankgrove.model.time;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Internal;
import java.util.List;

/** Equal stretches of time that follow one another from a start. */
public record Bins(long startNs, long widthNs, int count) {
  public Bins {
    if (widthNs < 1
        || count < 1
        || widthNs > Long.MAX_VALUE / count
        || !Window.isValid(startNs, startNs)) {
      throw new BadInputException(
          "%s bins of %s ns do not fit a time axis of 64 bits; check the senders' clocks"
              .formatted(count, widthNs));
    }
  }

  /** Bins as narrow as can be while they cover the window. The last may reach past it. */
  public static Bins over(Window window, int count) {
    long widthNs = -Math.floorDiv(-window.lengthNs(), Math.max(1, count));
    return new Bins(window.startNs(), Math.max(1, widthNs), count);
  }

  /** How much of each bin is in the set. */
  public long[] coveredNs(RangeSet set) {
    long[] covered = new long[count];
    int bin = 0;
    for (int i = 0; i < set.size(); i++) {
      long to = offset(set.endNs(i));
      for (long from = offset(set.startNs(i)); from < to; ) {
        while ((bin + 1) * widthNs <= from) {
          bin++;
        }
        long stop = Math.min(to, (bin + 1) * widthNs);
        covered[bin] += stop - from;
        from = stop;
      }
    }
    return covered;
  }

  /**
   * For each bin, the sum over the ranges of their weight times their length inside both the bin
   * and the capture window. Long ranges cost no more than short ones.
   */
  public double[] loadNs(List<Track> tracks, RangeSet window) {
    return WeightedBins.of(tracks, window, this);
  }

  /** An amount as a percentage of the time observed, or NaN if none was. */
  @Internal
  public static double percent(double amountNs, double observedNs) {
    if (observedNs == 0) {
      return Double.NaN;
    }
    return amountNs == observedNs ? 100 : 100 * amountNs / observedNs;
  }

  /** The distance from the start, held within the bins. */
  long offset(long timeNs) {
    return Math.max(0, Math.min(timeNs - startNs, widthNs * count));
  }
}
