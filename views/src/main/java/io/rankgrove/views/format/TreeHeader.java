package io.rankgrove.views.format;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Quantity;
import io.rankgrove.model.internal.assemble.MetricNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Says above a tree what its numbers are, and how far they can be trusted. */
public final class TreeHeader {
  /** What stands beside numbers that are estimates. */
  public static final String SAMPLED_MARK = "~";

  public static final String SAMPLED_LEGEND =
      SAMPLED_MARK + " marks paths whose time comes from samples";

  private static final int OTHERS_LISTED = 6;

  private TreeHeader() {}

  static List<String> lines(StyledFrame view, List<Column> columns) {
    GraphFrame frame = view.frame();
    List<String> lines = new ArrayList<>();
    JobStatus status = frame.run().status();
    if (status != null) {
      lines.add(state(status));
    }
    String titles = columns.stream().map(TreeHeader::titled).collect(Collectors.joining(", "));
    lines.add(
        frame.rows().size() == 0 || columns.isEmpty()
            ? "no measurements"
            : titles + (view.caption().isEmpty() ? "" : ": " + view.caption()));
    if (view.style().metrics().isEmpty()) {
      addOtherMetrics(frame, columns, lines);
    }
    if (NodeTexts.sampled(frame.graph()).findAny().isPresent()) {
      lines.add(SAMPLED_LEGEND);
    }
    if (frame.findColumn(GraphFrame.MISSING_NODE).isPresent()) {
      lines.add("◀ only in the source, ▶ only in the operand");
    }
    frame.run().warnings().forEach(warning -> lines.add("warning: " + warning));
    return lines;
  }

  /** A column's name with its unit. */
  static String titled(Column column) {
    return MetricNames.withUnit(column.name(), column.info().unit());
  }

  /** A live job's name, state, ranks and age on one line. */
  public static String state(JobStatus status) {
    long seconds = status.ageMs() / 1000;
    return String.format(
        Locale.ROOT,
        "job %s: %s, %,d of %,d ranks, updated %s ago",
        status.job(),
        status.state().word(),
        status.ranks().size(),
        status.rankCount(),
        seconds < 120
            ? seconds + " s"
            : seconds < 7200 ? seconds / 60 + " min" : seconds / 3600 + " h");
  }

  private static void addOtherMetrics(GraphFrame frame, List<Column> shown, List<String> lines) {
    Set<String> others = new TreeSet<>();
    frame.columns().stream()
        .filter(c -> c.info().isMetric() || c.info().quantity() == Quantity.TOTAL)
        .forEach(c -> others.add(Metric.baseName(c.name())));
    shown.forEach(column -> others.remove(Metric.baseName(column.name())));
    String some = others.stream().limit(OTHERS_LISTED).collect(Collectors.joining(", "));
    String more = others.size() > OTHERS_LISTED ? ", ..." : "";
    if (!others.isEmpty()) {
      lines.add("also measured: " + some + more + " (see --list-metrics)");
    }
  }
}
