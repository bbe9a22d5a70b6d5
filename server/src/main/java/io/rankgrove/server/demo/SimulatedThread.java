package io.rankgrove.server.demo;

import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.time.Track;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What one simulated thread has done since it last sent. Not thread-safe. */
final class SimulatedThread {
  private static final Metric TIME = Metric.inclusive("time (inc)", "sec");
  private static final double NS_PER_SECOND = 1e9;

  private final Shape shape;
  private final double[] seconds;
  private final double[] ownSeconds;
  private final double[] laps;
  private final int[] lastSteps;
  private final Map<String, Track.Builder> tracks = new TreeMap<>();

  SimulatedThread(Shape shape) {
    this.shape = shape;
    seconds = new double[shape.size()];
    ownSeconds = new double[shape.size()];
    laps = new double[shape.size()];
    lastSteps = new int[shape.size()];
    Arrays.fill(lastSteps, -1);
  }

  /** Counts a stretch for a node and its ancestors, each of which is called once in a step. */
  void work(int node, int step, String category, long startNs, long endNs) {
    ownSeconds[node] += (endNs - startNs) / NS_PER_SECOND;
    for (int at = node; at != Shape.ROOT; at = shape.parent(at)) {
      seconds[at] += (endNs - startNs) / NS_PER_SECOND;
      laps[at] += lastSteps[at] == step ? 0 : 1;
      lastSteps[at] = step;
    }
    if (!category.isEmpty()) {
      String label = shape.node(node).label();
      tracks.computeIfAbsent(category, Track::builder).add(startNs, endNs, label);
    }
  }

  List<MetricColumn> columns() {
    return List.of(
        MetricColumn.of(TIME, whereRun(seconds)).with(Field.LAPS, whereRun(laps)),
        MetricColumn.of(TIME.partner(), whereRun(ownSeconds)));
  }

  List<Track> tracks() {
    return tracks.values().stream().map(Track.Builder::build).toList();
  }

  private double[] whereRun(double[] numbers) {
    return IntStream.range(0, numbers.length)
        .mapToDouble(node -> laps[node] > 0 ? numbers[node] : Double.NaN)
        .toArray();
  }
}
