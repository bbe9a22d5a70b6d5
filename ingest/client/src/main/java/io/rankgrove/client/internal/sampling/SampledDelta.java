package io.rankgrove.client.internal.sampling;

import static java.util.Objects.requireNonNull;

import io.rankgrove.client.internal.sampling.SampleBatch.Tally;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.SampledNodes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * One interval of one thread as a tree: its regions below {@code program}, and each region's
 * exclusive time divided among the frames that were seen in it.
 */
final class SampledDelta {
  private static final double NS_PER_SEC = 1e9;

  /** As the reader of JFR files gives it. It also keeps a frame apart from a region of its name. */
  private static final Map<String, String> FUNCTION = Map.of("type", "function");

  private static final Map<String, String> SAMPLED = Map.of(Node.SAMPLED, "true");

  /** The regions follow it in their order. */
  private static final int PROGRAM = 0;

  private final RegionDelta exact;
  private final SampleBatch batch;
  private final Map<SampledRegion, Long> briefNs;
  private final Shape.Builder shape = Shape.builder();
  private final List<Values> nodes = new ArrayList<>();
  private final Map<FrameNode, Integer> positions = new HashMap<>();

  private static final class Values {
    double inclusive = Double.NaN;
    double exclusive = Double.NaN;
    double samples = Double.NaN;
  }

  SampledDelta(
      RegionDelta exact,
      SampleBatch batch,
      Map<SampledRegion, Long> briefNs,
      SampledRegion outside,
      boolean main) {
    this.exact = exact;
    this.batch = batch;
    this.briefNs = briefNs;
    if (main || exact.shape().size() > 0) {
      add(shape.add(Shape.ROOT, SampledNodes.PROGRAM));
    }
    double inRegions = addRegions();
    double rest = batch.wallNs / NS_PER_SEC - inRegions;
    if (main) {
      divide(outside, PROGRAM, outside.withoutDebt(rest));
      nodes.get(PROGRAM).inclusive = batch.wallNs / NS_PER_SEC;
    } else if (batch.tallies.containsKey(outside)) {
      int root = add(shape.add(Shape.ROOT, SampledNodes.OTHER_THREADS));
      divide(outside, root, Math.max(0, rest));
      nodes.get(root).inclusive = Math.max(0, rest);
    }
  }

  boolean isEmpty() {
    return nodes.isEmpty();
  }

  /** The latest stack, or else the innermost open region. */
  int openNode() {
    int region =
        exact.openNode() == Fragment.NOTHING_OPEN ? exact.openNode() : exact.openNode() + 1;
    return positions.getOrDefault(batch.latest, region);
  }

  Fragment.Builder fill(Fragment.Builder fragment) {
    MetricColumn inclusive = MetricColumn.of(exact.inclusive().metric(), numbers(v -> v.inclusive));
    for (Map.Entry<Field, double[]> field : exact.inclusive().fields().entrySet()) {
      if (field.getKey() != Field.VALUE && exact.shape().size() > 0) {
        double[] numbers = Cells.absent(nodes.size());
        System.arraycopy(field.getValue(), 0, numbers, PROGRAM + 1, exact.shape().size());
        inclusive = inclusive.with(field.getKey(), numbers);
      }
    }
    return fragment
        .shape(shape.build())
        .openNode(openNode())
        .columns(
            inclusive,
            MetricColumn.of(inclusive.metric().partner(), numbers(v -> v.exclusive)),
            MetricColumn.of(SampledNodes.SAMPLES, numbers(v -> v.samples)));
  }

  /** Returns the thread's time in all of them. */
  private double addRegions() {
    Shape regions = exact.shape();
    for (int node = 0; node < regions.size(); node++) {
      int parent = regions.parent(node) == Shape.ROOT ? PROGRAM : regions.parent(node) + 1;
      add(shape.add(parent, regions.node(node).label()));
    }
    double[] inclusive = requireNonNull(exact.inclusive().fields().get(Field.VALUE));
    for (int node = 0; node < regions.size(); node++) {
      SampledRegion region = exact.regions().get(node);
      nodes.get(node + 1).inclusive = inclusive[node];
      if (region != null && !Double.isNaN(exact.exclusive()[node])) {
        divide(region, node + 1, region.withoutDebt(exact.exclusive()[node]));
      }
    }
    return Arrays.stream(exact.exclusive()).filter(seconds -> !Double.isNaN(seconds)).sum();
  }

  /** What was seen blocked or in native code comes first, and Java's samples share the rest. */
  private void divide(SampledRegion region, int position, double seconds) {
    Map<FrameNode, Tally> tallies = batch.tallies.getOrDefault(region, Map.of());
    double divisible = Math.max(0, seconds - briefNs.getOrDefault(region, 0L) / NS_PER_SEC);
    double seen = tallies.values().stream().mapToLong(tally -> tally.seenNs).sum() / NS_PER_SEC;
    int shares = tallies.values().stream().mapToInt(tally -> tally.shares).sum();
    double scale = seen > divisible ? divisible / seen : 1;
    double share = shares == 0 ? 0 : Math.max(0, divisible - seen) / shares;
    positions.put(region.top, position);
    double inFrames = 0;
    for (Map.Entry<FrameNode, Tally> entry : tallies.entrySet()) {
      Tally tally = entry.getValue();
      double time = scale * tally.seenNs / NS_PER_SEC + share * tally.shares;
      Values own = nodes.get(positionOf(entry.getKey()));
      own.samples = tally.samples > 0 ? tally.samples : Double.NaN;
      if (entry.getKey().parent != null) {
        own.exclusive = time;
        inFrames += time;
      }
      for (FrameNode at = entry.getKey(); at.parent != null; at = at.parent) {
        nodes.get(positionOf(at)).inclusive += time;
      }
    }
    nodes.get(position).exclusive = Math.max(0, seconds - inFrames);
  }

  /** Adds the frame after those of its callers that are new. */
  private int positionOf(FrameNode frame) {
    Deque<FrameNode> missing = new ArrayDeque<>();
    FrameNode known = frame;
    for (; !positions.containsKey(known); known = requireNonNull(known.parent)) {
      missing.push(known);
    }
    int position = requireNonNull(positions.get(known));
    for (FrameNode next : missing) {
      Map<String, String> attributes =
          next.label.equals(SampledNodes.BLOCKED) ? Map.of() : FUNCTION;
      position = add(shape.add(position, next.label, attributes, SAMPLED));
      nodes.get(position).inclusive = 0;
      nodes.get(position).exclusive = 0;
      positions.put(next, position);
    }
    return position;
  }

  private int add(int position) {
    nodes.add(new Values());
    return position;
  }

  private double[] numbers(ToDoubleFunction<Values> number) {
    return nodes.stream().mapToDouble(number).toArray();
  }
}
