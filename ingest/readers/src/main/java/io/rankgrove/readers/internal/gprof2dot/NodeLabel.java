package io.rankgrove.readers.internal.gprof2dot;

import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.calls.CallGraph;
import io.rankgrove.readers.internal.calls.Callee;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What gprof2dot writes into a node, a line each: the process and the module if it knows them, the
 * function, the measurements that {@code --node-label} chose, and the calls.
 */
record NodeLabel(Callee function, Map<Metric, Double> values, double calls) {
  private static final String NUMBER = "-?\\d{1,30}(?:\\.\\d{1,30})?(?:e[-+]?\\d\\d)?";
  private static final Pattern MEASUREMENT = Pattern.compile("(\\()?(" + NUMBER + ")(%)?(\\))?");

  /** The sign is lost in files from a system whose text is not UTF-8. */
  private static final Pattern COUNT = Pattern.compile("(\\d{1,30})[\u00d7\ufffd]");

  private static final Metric OWN_SHARE = Metric.exclusive(CallGraph.OWN_TIME, "%");
  private static final Metric TOTAL_SHARE = Metric.inclusive(CallGraph.TOTAL_TIME, "%");
  private static final Metric OWN_TIME = Metric.exclusive("self-time", "");
  private static final Metric TOTAL_TIME = Metric.inclusive("total-time", "");
  private static final Metric SAMPLES = Metric.exclusive("samples", "");

  static NodeLabel parse(String id, String label, String file) {
    List<String> lines = new ArrayList<>(label.lines().toList());
    Map<Metric, Double> values = new HashMap<>();
    double calls = Double.NaN;
    for (; lines.size() > 1; lines.remove(lines.size() - 1)) {
      String line = lines.get(lines.size() - 1);
      Matcher count = COUNT.matcher(line);
      Matcher measured = MEASUREMENT.matcher(line);
      if (count.matches() && Double.isNaN(calls)) {
        calls = Double.parseDouble(count.group(1));
      } else if (count.matches()) {
        values.put(SAMPLES, Double.valueOf(count.group(1)));
      } else if (measured.matches() && !line.chars().allMatch(Character::isDigit)) {
        values.put(metricOf(measured), Double.valueOf(measured.group(2)));
      } else {
        break;
      }
    }
    int first = firstLineOfName(id, lines);
    Map<String, String> attributes =
        Map.of(
            "file", file,
            "module", first > 0 ? lines.get(first - 1) : "",
            "process", first > 1 ? lines.get(first - 2) : "");
    String name = String.join(" ", lines.subList(first, lines.size()));
    return new NodeLabel(Callee.function(name, attributes), values, calls);
  }

  private static Metric metricOf(Matcher measured) {
    boolean own = measured.group(1) != null;
    if (measured.group(3) != null) {
      return own ? OWN_SHARE : TOTAL_SHARE;
    }
    return own ? OWN_TIME : TOTAL_TIME;
  }

  /**
   * {@code --wrap} breaks a name at spaces. Its first line is the one that starts the node's id or
   * leaves a bracket open, and at most a process and a module stand before it.
   */
  private static int firstLineOfName(String id, List<String> lines) {
    int last = Math.max(0, Math.min(2, lines.size() - 1));
    for (int first = 0; first < last; first++) {
      String line = lines.get(first);
      if (id.startsWith(line + " ") || bracketsOpen(line) > 0) {
        return first;
      }
    }
    return last;
  }

  private static int bracketsOpen(String line) {
    return line.chars().map(c -> "(<".indexOf(c) >= 0 ? 1 : ")>".indexOf(c) >= 0 ? -1 : 0).sum();
  }
}
