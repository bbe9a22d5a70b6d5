package io.rankgrove.readers.internal.chrome;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.trace.Lane;
import io.rankgrove.readers.internal.trace.RankTrace;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Adds the duration events to a rank's trace, and passes over the other kinds. */
final class EventReader {
  /** PyTorch's categories of device work, old and new. Their pid and tid are device and stream. */
  private static final Set<String> ON_DEVICE =
      Set.of(
          "kernel",
          "gpu_memcpy",
          "gpu_memset",
          "gpu_user_annotation",
          "cuda_sync",
          "Kernel",
          "Memcpy",
          "Memset");

  /** Past this many digits on either side of the point, exact arithmetic would take long. */
  private static final int MOST_DIGITS = 400;

  private final RankTrace trace;

  private static final class Event {
    String phase = "";
    String name = "";
    String category = "";
    String process = "";
    String thread = "";
    String start = "";
    String duration = "";

    Lane lane() {
      return ON_DEVICE.contains(category)
          ? Lane.ofStream("", process, thread.replace("stream ", ""))
          : Lane.ofThread(process, thread);
    }

    /** PyTorch states when the profiler ran as an event of a made-up process. */
    boolean isWindow() {
      return category.equals("Trace") && name.startsWith("PyTorch Profiler");
    }
  }

  /** An E event need not repeat its category, which says whether the lane is a device's. */
  private final Map<Lane, Lane> lanes = new HashMap<>();

  EventReader(RankTrace trace) {
    this.trace = trace;
  }

  /** Reads the event that starts at the parser's token. */
  void read(JsonParser parser) throws IOException {
    Json.expectObject(parser, "an event");
    JsonLocation place = parser.currentTokenLocation();
    Event event = new Event();
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "ph" -> event.phase = text(parser);
        case "name" -> event.name = text(parser);
        case "cat" -> event.category = text(parser);
        case "pid" -> event.process = text(parser);
        case "tid" -> event.thread = text(parser);
        case "ts" -> event.start = text(parser);
        case "dur" -> event.duration = text(parser);
        default -> parser.skipChildren();
      }
    }
    try {
      switch (event.phase) {
        case "X", "B", "E" -> add(event);
        default -> {}
      }
    } catch (BadInputException e) {
      throw new JsonParseException(parser, e.getMessage(), place, e);
    }
  }

  private void add(Event event) {
    BigDecimal start = microseconds(event.start, "ts");
    long startNs = nanoseconds(start);
    Lane lane =
        lanes.computeIfAbsent(Lane.ofThread(event.process, event.thread), k -> event.lane());
    String category = event.category.isEmpty() ? "other" : event.category;
    String name = event.name.isEmpty() ? RankTrace.UNNAMED : event.name;
    if (event.phase.equals("B")) {
      trace.begin(lane, category, name, startNs);
    } else if (event.phase.equals("E")) {
      trace.end(lane, startNs);
    } else if (event.duration.isEmpty()) {
      trace.addUnfinished(lane, category, name, startNs);
    } else {
      // Rounding the sum, not its terms, keeps a callee inside a caller that ends with it.
      long endNs = nanoseconds(start.add(microseconds(event.duration, "dur")));
      if (event.isWindow()) {
        trace.window(startNs, endNs);
      } else {
        trace.add(lane, category, name, startNs, endNs);
      }
    }
  }

  /** Numbers stay text: microseconds since the epoch with a fraction do not fit a double. */
  private static String text(JsonParser parser) throws IOException {
    if (!parser.currentToken().isScalarValue()) {
      throw Json.problem(parser, "'" + parser.currentName() + "' must be text or a number");
    }
    return parser.getValueAsString("");
  }

  private static BigDecimal microseconds(String text, String field) {
    try {
      BigDecimal number = text.length() > MOST_DIGITS ? null : new BigDecimal(text);
      if (number != null && -MOST_DIGITS <= number.scale() && number.scale() <= MOST_DIGITS) {
        return number;
      }
    } catch (NumberFormatException e) {
      throw notATime(text, field);
    }
    throw notATime(text, field);
  }

  private static BadInputException notATime(String text, String field) {
    return new BadInputException(
        text.isEmpty()
            ? "the event has no '" + field + "'"
            : "'%s' must be a number of microseconds, not '%.40s'".formatted(field, text));
  }

  private static long nanoseconds(BigDecimal microseconds) {
    try {
      return microseconds.scaleByPowerOfTen(3).setScale(0, RoundingMode.HALF_UP).longValueExact();
    } catch (ArithmeticException e) {
      throw new BadInputException(
          "the time %.3g is past the limit of 2^62 ns; give microseconds".formatted(microseconds),
          e);
    }
  }
}
