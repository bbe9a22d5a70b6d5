package io.rankgrove.model.ranks;

import io.rankgrove.model.internal.base.OrderStatistics;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The values that stand for one call path under a scaling rule. Added zeros are not stored. */
record PathValues(List<Place> places, double[] values, int[] positions, int zeros) {
  /** A modified z-score of 3.5, the usual bound, in median absolute deviations. */
  private static final double OUTLIER_DEVIATIONS = 3.5 / 0.6745;

  /** Where nearly all values are equal, the deviation alone would flag any jitter. */
  private static final double OUTLIER_SHARE_OF_MEDIAN = 0.1;

  /** Takes the values that exist, with their ascending positions among the places. */
  static PathValues of(
      List<Place> places, double[] values, int[] positions, @Nullable Scaling scaling) {
    if (scaling != Scaling.WEAK_THREADED) {
      return new PathValues(
          places, values, positions, scaling == Scaling.WEAK ? places.size() - values.length : 0);
    }
    int[] ran = IntStream.range(0, values.length).filter(i -> values[i] != 0).toArray();
    return new PathValues(
        places,
        Arrays.stream(ran).mapToDouble(i -> values[i]).toArray(),
        Arrays.stream(ran).map(i -> positions[i]).toArray(),
        ran.length == 0 ? places.size() : 0);
  }

  /** Every place, with NaN for those that do not count. */
  SortedMap<Place, Double> byPlace() {
    SortedMap<Place, Double> byPlace = new TreeMap<>();
    for (int position = 0; position < places.size(); position++) {
      byPlace.put(places.get(position), valueAt(position));
    }
    return byPlace;
  }

  /** The value at each of these places, with NaN for those that do not count. */
  double[] at(List<Place> wanted) {
    return wanted.stream()
        .mapToInt(place -> Collections.binarySearch(places, place))
        .mapToDouble(position -> position < 0 ? Double.NaN : valueAt(position))
        .toArray();
  }

  /** With {@code sharesWithAll}, the places that did not run the path count for its saving. */
  Distribution distribution(SortedSet<Double> percents, boolean sharesWithAll) {
    int count = values.length + zeros;
    double sum = 0;
    double min = zeros > 0 ? 0 : values[0];
    double max = min;
    for (double value : values) {
      sum += value;
      min = value < min ? value : min;
      max = value > max ? value : max;
    }
    OrderStatistics order = new OrderStatistics(values, min, max, 0, zeros);
    double median = order.median();
    SortedMap<Double, Double> percentiles = new TreeMap<>();
    percents.forEach(percent -> percentiles.put(percent, order.percentile(percent)));
    int[] outliers = outliers(order, median, Math.max(max - median, median - min));
    return new Distribution(
        count,
        sharesWithAll ? places.size() - count : 0,
        sum,
        min,
        firstWith(min),
        max,
        firstWith(max),
        min == max ? 0 : deviationFrom(sum / count),
        median,
        Collections.unmodifiableSortedMap(percentiles),
        outliers.length,
        outliers.length == 0 ? List.of() : farthest(outliers, median));
  }

  private double deviationFrom(double mean) {
    double squares = zeros * mean * mean;
    for (double value : values) {
      squares += (value - mean) * (value - mean);
    }
    return Math.sqrt(squares / (values.length + zeros));
  }

  /** Positions among the places. At most half of the values can be outliers. */
  private int[] outliers(OrderStatistics order, double median, double farthest) {
    double bound = OUTLIER_SHARE_OF_MEDIAN * Math.abs(median);
    if (farthest > bound) {
      if (isWidelySpread(median, farthest)) {
        return new int[0];
      }
      bound = Math.max(bound, OUTLIER_DEVIATIONS * order.medianDistanceFrom(median));
    }
    IntStream.Builder outliers = IntStream.builder();
    for (int i = 0; farthest > bound && i < values.length; i++) {
      if (Math.abs(values[i] - median) > bound) {
        outliers.add(positions[i]);
      }
    }
    if (zeros > 0 && Math.abs(median) > bound) {
      IntStream.range(0, places.size())
          .filter(p -> Arrays.binarySearch(positions, p) < 0)
          .forEach(outliers);
    }
    return outliers.build().toArray();
  }

  /**
   * Whether the median distance is too large for any outlier, told by counting and not selecting.
   */
  private boolean isWidelySpread(double median, double farthest) {
    long near = OUTLIER_DEVIATIONS * Math.abs(median) < farthest ? zeros : 0;
    for (double value : values) {
      // The sign bit, since a branch here would be mispredicted half of the time.
      near +=
          Double.doubleToRawLongBits(OUTLIER_DEVIATIONS * Math.abs(value - median) - farthest)
              >>> 63;
    }
    return near <= (values.length + zeros - 1) / 2 && Double.isFinite(farthest);
  }

  private List<Place> farthest(int[] outliers, double median) {
    record Outlier(int position, double distance) {}
    return Arrays.stream(outliers)
        .mapToObj(position -> new Outlier(position, Math.abs(valueAt(position) - median)))
        .sorted(Comparator.comparingDouble(Outlier::distance).reversed())
        .limit(Distribution.OUTLIERS_NAMED)
        .map(outlier -> places.get(outlier.position))
        .toList();
  }

  private Place firstWith(double value) {
    if (value != 0 || zeros == 0) {
      for (int i = 0; i < values.length; i++) {
        if (values[i] == value) {
          return places.get(positions[i]);
        }
      }
    }
    int place = 0;
    while (place < values.length && positions[place] == place && values[place] != 0) {
      place++;
    }
    return places.get(place);
  }

  private double valueAt(int position) {
    int found = Arrays.binarySearch(positions, position);
    if (found >= 0) {
      return values[found];
    }
    return zeros > 0 ? 0 : Double.NaN;
  }
}
