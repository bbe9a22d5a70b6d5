package io.rankgrove.readers.internal.pstats;

import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ProcessFormat;
import io.rankgrove.readers.internal.calls.CallGraph;
import io.rankgrove.readers.internal.calls.Callee;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * A marshalled dictionary from (file, line, function) to (primitive calls, calls, own time, total
 * time, callers).
 */
public final class PstatsFormat implements ProcessFormat {
  private static final Metric OWN_TIME = Metric.exclusive(CallGraph.OWN_TIME, "sec");
  private static final Metric TOTAL_TIME = Metric.inclusive(CallGraph.TOTAL_TIME, "sec");
  private static final Metric CALLS = Metric.exclusive("numcalls", "");
  private static final Metric PRIMITIVE_CALLS = Metric.exclusive("nativecalls", "");
  private static final int KEY_SIZE = 3;
  private static final int STATISTICS_SIZE = 5;

  @Override
  public String name() {
    return "pstats";
  }

  /** A dictionary whose first key is a tuple of three. */
  @Override
  public boolean recognises(Input input) {
    ByteBuffer bytes = input.head().bytes();
    return bytes.remaining() > 2
        && (bytes.get(0) & 0x7f) == '{'
        && "()".indexOf(bytes.get(1) & 0x7f) >= 0
        && bytes.get(2) == KEY_SIZE;
  }

  @Override
  public void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException {
    CallGraph<Callee> graph = new CallGraph<>(input.limits(), Function.identity());
    try (InputStream in = input.open()) {
      Marshal marshal = new Marshal(in, input.limits());
      marshal.readDictionary((key, statistics) -> add(key, statistics, graph, marshal));
    }
    graph.send(rank, out);
  }

  private static void add(Object key, Object value, CallGraph<Callee> graph, Marshal marshal) {
    // Python's sampling profiler marks its files with an entry under a key of one string.
    if (key instanceof Marshal.Tuple marker && marker.items.equals(List.of("__sampled__"))) {
      return;
    }
    Callee function = function(key, marshal);
    if (!(value instanceof Marshal.Tuple statistics
        && statistics.items.size() == STATISTICS_SIZE
        && statistics.items.get(0) instanceof Double primitiveCalls
        && statistics.items.get(1) instanceof Double calls
        && statistics.items.get(2) instanceof Double ownTime
        && statistics.items.get(3) instanceof Double totalTime
        && statistics.items.get(4) instanceof Marshal.Keys callers
        && calls >= 0
        && Double.isFinite(primitiveCalls + calls + ownTime + totalTime))) {
      throw marshal.problem(
          "the entry of '%.80s' must hold two counts, two times and its callers"
              .formatted(function.label()));
    }
    Map<Metric, Double> values =
        Map.of(
            OWN_TIME,
            ownTime,
            TOTAL_TIME,
            totalTime,
            CALLS,
            calls,
            PRIMITIVE_CALLS,
            primitiveCalls);
    graph.describe(function, function, values, calls);
    callers.items.forEach(caller -> graph.call(function(caller, marshal), function));
    // Cleared, since entries can share one long list by reference, which would be quadratic.
    callers.items.clear();
  }

  private static Callee function(Object key, Marshal marshal) {
    if (key instanceof Marshal.Tuple parts
        && parts.items.size() == KEY_SIZE
        && parts.items.get(0) instanceof String file
        && parts.items.get(1) instanceof Double line
        && parts.items.get(2) instanceof String name) {
      return Callee.function(name, Map.of("file", file, "line", Long.toString(line.longValue())));
    }
    throw marshal.problem("a function must be given as its file, line and name");
  }
}
