package io.rankgrove.model.ranks;

import io.rankgrove.model.internal.base.OrderStatistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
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
        farthest(outliers, median));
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
      bound = Math.max(bound, OUTLIER_DEVIATIONS * order.medianDistanceFrom(median));
    }
    int[] stored = farthest > bound ? beyond(bound, median) : new int[0];
    if (zeros > 0 && Math.abs(median) > bound) {
      IntStream absent =
          IntStream.range(0, places.size()).filter(p -> Arrays.binarySearch(positions, p) < 0);
      return IntStream.concat(Arrays.stream(stored), absent).toArray();
    }
    return stored;
  }

  private int[] beyond(double bound, double median) {
    int[] found = new int[Distribution.OUTLIERS_NAMED];
    int count = 0;
    for (int i = 0; i < values.length; i++) {
      if (Math.abs(values[i] - median) > bound) {
        found = count < found.length ? found : Arrays.copyOf(found, 2 * count);
        found[count++] = positions[i];
      }
    }
    return Arrays.copyOf(found, count);
  }

  /** The farthest first, and of equals the one that is listed first. */
  private List<Place> farthest(int[] outliers, double median) {
    List<Place> named = new ArrayList<>();
    double[] distances = new double[Distribution.OUTLIERS_NAMED + 1];
    for (int position : outliers) {
      double distance = Math.abs(valueAt(position) - median);
      int at = named.size();
      for (; at > 0 && distances[at - 1] < distance; at--) {
        distances[at] = distances[at - 1];
      }
      distances[at] = distance;
      named.add(at, places.get(position));
      if (named.size() > Distribution.OUTLIERS_NAMED) {
        named.remove(Distribution.OUTLIERS_NAMED);
      }
    }
    return List.copyOf(named);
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
