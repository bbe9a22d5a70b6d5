package io.rankgrove.readers.internal.chrome;

import io.rankgrove.readers.internal.trace.Lane;
import io.rankgrove.readers.internal.trace.Trace;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Adds the events that mark ranges of time to a trace. */
final class EventReader {
  /** PyTorch's categories of device work, old and new. Their pid and tid are device and stream. */
  static final Set<String> ON_DEVICE =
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

  private static final BigDecimal LATEST_NS = BigDecimal.valueOf(Long.MAX_VALUE);

  private final Trace trace;

  private final Map<Lane, BegunRanges> begunByThread = new HashMap<>();

  /** An operation with a global id belongs to the first process that mentions it. */
  private final Map<String, Lane> globalOperations = new HashMap<>();

  private long untimed;

  EventReader(Trace trace) {
    this.trace = trace;
  }

  void add(Event event) {
    switch (event.phase) {
      case "X", "B", "E", "b", "e", "S", "F" ->
          microseconds(event, "ts", event.start).ifPresent(start -> add(event, start));
      default -> {
        if (!event.duration.isEmpty() && !event.duration.equals("0")) {
          trace
              .leftOut()
              .count(
                  "events with a 'dur' and a phase that takes none are left out",
                  () -> "on line " + event.line);
        } else if (!event.phase.equals("M") && !event.phase.equals("P")) {
          untimed++;
        }
      }
    }
  }

  /** The number of instants, counters, flows and other events that take no time. */
  long untimed() {
    return untimed;
  }

  private void add(Event event, BigDecimal start) {
    long startNs = nanoseconds(start);
    String category = event.category.isEmpty() ? "other" : event.category;
    Lane thread = Lane.ofThread(event.process, event.thread);
    Lane lane =
        ON_DEVICE.contains(category)
            ? Lane.ofStream(event.process, event.process, event.thread.replace("stream ", ""))
            : thread;
    switch (event.phase) {
      case "B" -> trace.begin(begunOn(thread).begin(lane), category, event.name, startNs);
      case "E" -> trace.end(begunOn(thread).end(lane), event.name, startNs);
      case "b", "S" -> trace.begin(operationOf(event), category, event.name, startNs);
      case "e", "F" -> trace.end(operationOf(event), event.name, startNs);
      default -> addWhole(event, lane, category, start);
    }
  }

  private void addWhole(Event event, Lane lane, String category, BigDecimal start) {
    long startNs = nanoseconds(start);
    if (event.duration.isEmpty()) {
      trace.addUnfinished(lane, category, event.name, startNs);
      return;
    }
    Optional<BigDecimal> duration = microseconds(event, "dur", event.duration);
    if (duration.isEmpty()) {
      return;
    }
    // Rounding the sum, not its terms, keeps a callee inside a caller that ends with it.
    long endNs = nanoseconds(start.add(duration.get()));
    // PyTorch states when the profiler ran as an event of a made-up process.
    if (category.equals("Trace") && event.name.startsWith("PyTorch Profiler")) {
      trace.window(startNs, endNs);
    } else {
      trace.add(lane, category, event.name, startNs, endNs);
    }
  }

  private BegunRanges begunOn(Lane thread) {
    return begunByThread.computeIfAbsent(thread, BegunRanges::new);
  }

  /** The older S and F events do not nest, so their name is a part of their identity. */
  private Lane operationOf(Event event) {
    boolean nests = event.phase.equals("b") || event.phase.equals("e");
    String id = String.join("\n", event.category, event.scope, event.id, nests ? "" : event.name);
    Lane own = Lane.ofOperation(event.process, id);
    return event.hasGlobalId ? globalOperations.computeIfAbsent(id, unused -> own) : own;
  }

  private Optional<BigDecimal> microseconds(Event event, String field, String text) {
    Optional<BigDecimal> number = number(text);
    if (number.isEmpty()) {
      trace
          .leftOut()
          .count(
              "events whose '" + field + "' is no number are left out",
              () -> "'%.40s' on line %d".formatted(text, event.line));
    }
    return number;
  }

  private static Optional<BigDecimal> number(String text) {
    try {
      return Optional.of(text)
          .filter(digits -> digits.length() <= MOST_DIGITS)
          .map(BigDecimal::new)
          .filter(number -> -MOST_DIGITS <= number.scale() && number.scale() <= MOST_DIGITS);
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  /** A time that fits no long becomes one that is still past the trace's limit. */
  private static long nanoseconds(BigDecimal microseconds) {
    BigDecimal ns = microseconds.scaleByPowerOfTen(3).setScale(0, RoundingMode.HALF_UP);
    return ns.min(LATEST_NS).max(LATEST_NS.negate()).longValue();
  }
}
