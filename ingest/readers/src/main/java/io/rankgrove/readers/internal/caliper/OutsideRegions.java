package io.rankgrove.readers.internal.caliper;

import io.rankgrove.readers.internal.FragmentMaker;
import java.util.List;
import java.util.Locale;

/**
 * Counts the records that have no call path. Nearly every profile has one for the moment before its
 * first region, so only a share that matters is worth a warning.
 */
final class OutsideRegions {
  private static final double NOTABLE_PERCENT = 1;

  /** The first that a record has weighs it. Samples have only a count. */
  private static final List<String> WEIGHTS =
      List.of(
          "sum#sum#time.duration",
          "sum#time.duration",
          "sum#time.duration.ns",
          "time.duration",
          "time.duration.ns",
          "count");

  private long records;
  private double outside;
  private double total;

  void add(Snapshot record, boolean isOutside) {
    double weight = 0;
    for (int at = WEIGHTS.size() - 1; at >= 0; at--) {
      weight = record.numbers.getOrDefault(WEIGHTS.get(at), weight);
    }
    total += weight;
    if (isOutside) {
      outside += weight;
      records++;
    }
  }

  void report(FragmentMaker out) {
    if (records > 0) {
      out.metadata("recordsOutsideRegions", Long.toString(records));
    }
    double percent = 100 * outside / total;
    if (percent >= NOTABLE_PERCENT) {
      out.warn(
          String.format(
              Locale.ROOT,
              "records outside every region are left out: %d, with %.0f%% of the time",
              records,
              percent));
    }
  }
}
