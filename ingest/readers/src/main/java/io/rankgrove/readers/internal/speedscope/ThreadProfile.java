package io.rankgrove.readers.internal.speedscope;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.Units;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.LeftOut;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.OneProcess;
import io.rankgrove.readers.internal.calls.StackTree;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One profile: weighted stacks, or events that open and close frames. */
final class ThreadProfile {
  /** Austin writes several measurements of a thread, such as "Wall time profile for 12:34". */
  private static final String MEASUREMENT_ENDS = " profile for ";

  private record Open(int frame, int position) {}

  private final List<Callee> frames;
  private final StackTree tree;
  private final IntStream.Builder leaves = IntStream.builder();
  private final DoubleStream.Builder weights = DoubleStream.builder();
  private final Deque<Open> open = new ArrayDeque<>();
  private final Map<Integer, Integer> timesOpen = new HashMap<>();
  private String name = "";
  private String unit = "none";
  private double now = Double.NEGATIVE_INFINITY;
  private double end = Double.NEGATIVE_INFINITY;

  ThreadProfile(List<Callee> frames, Limits limits) {
    this.frames = frames;
    tree = new StackTree(limits);
  }

  /** The metrics are those of the profiles before it, by name. Their units hold. */
  OneProcess.NamedThread read(JsonParser parser, Map<String, Metric> metrics, LeftOut leftOut)
      throws IOException {
    Json.expectObject(parser, "a profile");
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "name" -> name = Json.text(parser);
        case "unit" -> unit = Json.text(parser);
        case "endValue" -> end = parser.skipChildren().getValueAsDouble(end);
        case "samples" -> Json.forEachItem(parser, "'samples'", () -> readStack(parser));
        case "events" -> Json.forEachItem(parser, "'events'", () -> readEvent(parser, leftOut));
        case "weights" ->
            Json.forEachItem(
                parser, "'weights'", () -> weights.add(Json.finiteNumber(parser, "a weight")));
        default -> parser.skipChildren();
      }
    }
    leftOut.count("frames that are never closed count to the end", open.size());
    advanceTo(Double.isFinite(end) ? Math.max(now, end) : now);
    int[] positions = leaves.build().toArray();
    double[] amounts = weights.build().toArray();
    if (positions.length != amounts.length) {
      throw Json.problem(
          parser,
          "the profile that ends here has %d samples and %d weights"
              .formatted(positions.length, amounts.length));
    }
    if (positions.length > 0) {
      Metric own = metric();
      Metric metric = metrics.computeIfAbsent(own.name(), unused -> own);
      double factor = Units.factor(own, metric);
      for (int at = 0; at < positions.length; at++) {
        tree.add(positions[at], metric, amounts[at] * factor);
      }
    }
    return new OneProcess.NamedThread(name, tree);
  }

  private Metric metric() {
    int measurementEnd = name.indexOf(MEASUREMENT_ENDS);
    boolean counts = unit.equals("none") || unit.isBlank();
    String measurement = unit.endsWith("seconds") ? "time" : counts ? "samples" : unit;
    return Metric.exclusive(
        measurementEnd > 0
            ? name.substring(0, measurementEnd).toLowerCase(Locale.ROOT)
            : measurement,
        counts ? "" : unit);
  }

  private void readStack(JsonParser parser) throws IOException {
    List<Callee> stack = new ArrayList<>();
    Json.forEachItem(parser, "a sample", () -> stack.add(frames.get(frameIndex(parser))));
    leaves.add(tree.leaf(stack));
  }

  private void readEvent(JsonParser parser, LeftOut leftOut) throws IOException {
    Json.expectObject(parser, "an event");
    String type = "";
    int frame = -1;
    double at = Double.NaN;
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "type" -> type = Json.text(parser);
        case "frame" -> frame = frameIndex(parser);
        case "at" -> at = Json.finiteNumber(parser, "'at'");
        default -> parser.skipChildren();
      }
    }
    Supplier<String> place = () -> "on line " + parser.currentLocation().getLineNr();
    boolean closes = type.equals("C") && timesOpen.getOrDefault(frame, 0) > 0;
    if (frame < 0 || Double.isNaN(at) || !(closes || type.equals("O"))) {
      leftOut.count("events that lack a field or close no open frame are left out", place);
      return;
    }
    if (at < now) {
      leftOut.count("events that go back in time count at the latest time before them", place);
    }
    advanceTo(Math.max(at, now));
    if (closes) {
      while (closeInnermost() != frame) {
        leftOut.count("frames that are never closed end with their caller", place);
      }
    } else {
      int caller = open.isEmpty() ? Shape.ROOT : open.element().position;
      open.push(new Open(frame, tree.child(caller, frames.get(frame))));
      timesOpen.merge(frame, 1, Integer::sum);
    }
  }

  private int closeInnermost() {
    int frame = open.pop().frame;
    timesOpen.merge(frame, -1, Integer::sum);
    return frame;
  }

  private void advanceTo(double time) {
    if (!open.isEmpty()) {
      leaves.add(open.element().position);
      weights.add(time - now);
    }
    now = time;
  }

  private int frameIndex(JsonParser parser) throws IOException {
    double index = parser.currentToken().isNumeric() ? parser.getDoubleValue() : -1;
    if (index < 0 || index >= frames.size() || index != Math.rint(index)) {
      throw Json.problem(
          parser,
          "'%.20s' is no index of the file's %d frames".formatted(parser.getText(), frames.size()));
    }
    return (int) index;
  }
}
