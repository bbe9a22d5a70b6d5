package io.rankgrove.model.internal.timeline;

import io.rankgrove.model.time.Bins;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The sums of consecutive ranks that share a row. Amounts and observed times are added, never
 * percentages. They are doubles because thousands of ranks could pass 64 bits.
 */
final class RankGroup {
  private final int firstRank;
  private final int lastRank;
  private final double[] observedNs;
  private final Map<String, double[]> amountsNs = new HashMap<>();
  private final Map<String, Double> coveredNs = new HashMap<>();

  private int rankCount;

  RankGroup(int firstRank, int lastRank, int bins) {
    this.firstRank = firstRank;
    this.lastRank = lastRank;
    observedNs = new double[bins];
  }

  /** Adds a rank, with the time that it observed of each bin. */
  void observe(double[] byBin) {
    rankCount++;
    Arrays.setAll(observedNs, bin -> observedNs[bin] + byBin[bin]);
  }

  void add(String category, double[] byBin, long lengthNs) {
    double[] sums = amountsNs.computeIfAbsent(category, unused -> new double[byBin.length]);
    Arrays.setAll(sums, bin -> sums[bin] + byBin[bin]);
    coveredNs.merge(category, (double) lengthNs, Double::sum);
  }

  /** May be called once for each category, since it overwrites the sums. */
  Timeline.Row row(String category) {
    double[] percent = amountsNs.computeIfAbsent(category, unused -> new double[observedNs.length]);
    Arrays.setAll(percent, bin -> Bins.percent(percent[bin], observedNs[bin]));
    return new Timeline.Row(
        category, firstRank, lastRank, rankCount, coveredNs.getOrDefault(category, 0.0), percent);
  }
}
