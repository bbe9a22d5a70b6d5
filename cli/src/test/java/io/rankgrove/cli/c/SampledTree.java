package io.rankgrove.cli.c;

import io.rankgrove.model.frame.GraphFrame;
import java.util.Map;
import java.util.TreeMap;

/** The exclusive values of each call path, such as {@code program > main}, over a frame's rows. */
record SampledTree(Map<String, Double> seconds, Map<String, Double> samples) {
  static SampledTree of(GraphFrame frame) {
    return new SampledTree(byPath(frame, "time"), byPath(frame, "samples"));
  }

  /** At and below the paths that contain this text. */
  double secondsIn(String part) {
    return sum(seconds, part);
  }

  double samplesIn(String part) {
    return sum(samples, part);
  }

  /** The samples that a signal took, which is all but those of blocked threads. */
  double runningSamples() {
    return samplesIn("") - samplesIn("(blocked)");
  }

  private static double sum(Map<String, Double> values, String part) {
    return values.entrySet().stream()
        .filter(entry -> entry.getKey().contains(part))
        .mapToDouble(Map.Entry::getValue)
        .sum();
  }

  private static Map<String, Double> byPath(GraphFrame frame, String column) {
    Map<String, Double> values = new TreeMap<>();
    frame
        .findColumn(column)
        .ifPresent(
            numbers -> {
              for (int row = 0; row < frame.rows().size(); row++) {
                if (!Double.isNaN(numbers.get(row))) {
                  String path = String.join(" > ", frame.graph().path(frame.rows().node(row)));
                  values.merge(path, numbers.get(row), Double::sum);
                }
              }
            });
    return values;
  }
}
