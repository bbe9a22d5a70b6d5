package io.rankgrove.testing;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.SampledNodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Deltas as the samplers send them, written as text. */
public final class SampledFragments {
  private SampledFragments() {}

  /**
   * From entries such as {@code "program > ~main > ~(blocked)=2.5"}, where {@code ~} marks a frame.
   * The last entry is the open node, and nothing has finished a lap.
   */
  public static Fragment.Builder delta(int rank, int thread, String... entries) {
    Shape.Builder shape = Shape.builder();
    Map<List<Object>, Integer> positions = new HashMap<>();
    List<Double> seconds = new ArrayList<>();
    int at = Shape.ROOT;
    for (String entry : entries) {
      int equals = entry.lastIndexOf('=');
      at = Shape.ROOT;
      for (String step : entry.substring(0, equals).split(" > ", -1)) {
        int parent = at;
        at = positions.computeIfAbsent(List.of(parent, step), key -> add(shape, parent, step));
        if (at == seconds.size()) {
          seconds.add(0.0);
        }
      }
      seconds.set(at, Double.valueOf(entry.substring(equals + 1)));
    }
    Shape built = shape.build();
    double[] time = seconds.stream().mapToDouble(Double::doubleValue).toArray();
    double[] laps = new double[time.length];
    double[] samples = new double[time.length];
    IntStream.range(0, time.length)
        .forEach(
            node -> {
              boolean sampled = built.node(node).isSampled();
              laps[node] = sampled ? Double.NaN : 0;
              samples[node] = sampled ? Math.rint(100 * time[node]) : Double.NaN;
            });
    return Fragment.builder("job", "source", 0)
        .rank(rank)
        .thread(thread)
        .shape(built)
        .openNode(at)
        .columns(
            MetricColumn.of(SampledNodes.SAMPLES, samples),
            MetricColumn.of(Fragments.TIME, time).with(Field.LAPS, laps));
  }

  private static int add(Shape.Builder shape, int parent, String step) {
    if (!step.startsWith("~")) {
      return shape.add(parent, step);
    }
    return shape.add(parent, step.substring(1), Map.of(), Map.of(Node.SAMPLED, "true"));
  }
}
