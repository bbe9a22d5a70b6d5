package io.rankgrove.readers.internal.pyinstrument;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.OneProcess;
import io.rankgrove.readers.internal.calls.StackTree;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The frames of a file. They are listed first, as a frame's fields may follow its children. */
final class FrameTree {
  private static final Metric OWN_TIME = Metric.exclusive("time", "sec");
  private static final Metric TOTAL_TIME = OWN_TIME.partner();
  private static final Metric AWAITED = Metric.inclusive("await_time (inc)", "sec");

  private static final class Frame {
    final @Nullable Frame parent;
    final Map<String, String> attributes = new HashMap<>(4);
    final Map<String, String> annotations = new HashMap<>(4);
    @Nullable String function;
    double time = Double.NaN;
    double awaited;
    int position;

    Frame(@Nullable Frame parent) {
      this.parent = parent;
    }
  }

  private final JsonParser parser;
  private final Limits limits;
  private final List<Frame> parentsFirst = new ArrayList<>();

  /** Reads the frame that the parser is on, which is null for a run without samples. */
  FrameTree(JsonParser parser, Limits limits) throws IOException {
    this.parser = parser;
    this.limits = limits;
    Frame open = parser.hasToken(JsonToken.VALUE_NULL) ? null : start(null);
    while (open != null) {
      if (!Json.nextField(parser)) {
        if (open.function == null || Double.isNaN(open.time)) {
          throw Json.problem(parser, "the frame that ends here needs a 'function' and a 'time'");
        }
        open = open.parent == null ? null : nextChildOr(open.parent);
      } else if (parser.currentName().equals("children")) {
        Json.expectList(parser, "'children'");
        open = nextChildOr(open);
      } else {
        readField(open);
      }
    }
  }

  void send(OptionalInt rank, FragmentMaker out) {
    StackTree tree = new StackTree(limits);
    for (Frame frame : parentsFirst) {
      int parent = frame.parent == null ? Shape.ROOT : frame.parent.position;
      // The frame of a thread has the thread's id for a line.
      if ("<thread>".equals(frame.attributes.get("file"))) {
        frame.attributes.remove("line");
      }
      Callee callee = Callee.function(requireNonNull(frame.function), frame.attributes);
      frame.position = tree.child(parent, callee, frame.annotations);
      tree.add(frame.position, TOTAL_TIME, frame.time);
      tree.add(frame.position, AWAITED, frame.awaited);
      tree.add(frame.position, OWN_TIME, frame.time);
      if (parent != Shape.ROOT) {
        tree.add(parent, OWN_TIME, -frame.time);
      }
    }
    List<Metric> metrics = new ArrayList<>(List.of(OWN_TIME, TOTAL_TIME));
    if (parentsFirst.stream().anyMatch(frame -> frame.awaited != 0)) {
      metrics.add(AWAITED);
    }
    OneProcess.send(rank, tree.shape(), tree.columns(metrics), out);
  }

  private Frame nextChildOr(Frame parent) throws IOException {
    return Json.nextItem(parser) ? start(parent) : parent;
  }

  private Frame start(@Nullable Frame parent) throws IOException {
    Json.expectObject(parser, "a frame");
    Frame frame = new Frame(parent);
    parentsFirst.add(frame);
    limits.check(Limit.NODES, parentsFirst.size(), "the node count so far");
    return frame;
  }

  private void readField(Frame frame) throws IOException {
    String field = parser.currentName();
    switch (field) {
      case "function" -> frame.function = parser.getValueAsString();
      case "time" -> frame.time = seconds();
      case "await_time" -> frame.awaited = seconds();
      case "file_path_short" -> frame.attributes.put("file", parser.getValueAsString(""));
      case "line_no" -> frame.attributes.put("line", Long.toString(parser.getValueAsLong()));
      case "file_path", "class_name", "is_application_code" ->
          frame.annotations.put(field, parser.getValueAsString(""));
      default -> {}
    }
    parser.skipChildren();
  }

  private double seconds() throws IOException {
    if (!parser.currentToken().isNumeric() || !Double.isFinite(parser.getDoubleValue())) {
      throw Json.problem(parser, "'" + parser.currentName() + "' must be a number of seconds");
    }
    return parser.getDoubleValue();
  }
}
