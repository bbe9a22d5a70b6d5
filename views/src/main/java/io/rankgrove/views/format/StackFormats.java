package io.rankgrove.views.format;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.views.format.stacks.PprofWriter;
import io.rankgrove.views.format.stacks.SpeedscopeWriter;
import io.rankgrove.views.format.stacks.StackMetric;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses what of a frame goes to pprof and to speedscope. */
final class StackFormats {
  private StackFormats() {}

  static void writePprof(StyledFrame view, OutputStream out) throws IOException {
    LocationIndex index = LocationIndex.of(view.frame());
    new PprofWriter(view.frame(), pprofMetrics(view), index.ranks(), index.threads())
        .write(description(view), out);
  }

  static void writeSpeedscope(StyledFrame view, OutputStream out) throws IOException {
    speedscope(view).write(String.join(": ", description(view)), out);
  }

  static SpeedscopeWriter speedscope(StyledFrame view) {
    GraphFrame frame = view.frame();
    return new SpeedscopeWriter(
        frame, StackMetric.of(frame, first(view)), LocationIndex.of(frame).ranks());
  }

  /** The chosen metrics, or else the default one and all others that add up; one form of each. */
  static List<StackMetric> pprofMetrics(StyledFrame view) {
    boolean chosen = !view.style().metrics().isEmpty();
    Map<String, Column> byName = new LinkedHashMap<>();
    Stream.concat(
            Stream.of(first(view)),
            ColumnChoice.all(view).stream()
                .filter(column -> chosen || addsUp(view.frame(), column)))
        .forEach(column -> byName.putIfAbsent(Metric.baseName(column.name()), column));
    return byName.values().stream().map(column -> StackMetric.of(view.frame(), column)).toList();
  }

  static List<String> pprofWarnings(StyledFrame view) {
    List<String> written = pprofMetrics(view).stream().map(StackMetric::name).toList();
    String leftOut =
        ColumnChoice.all(view).stream()
            .filter(column -> column.info().isMetric())
            .map(column -> Metric.baseName(column.name()))
            .filter(name -> !written.contains(name))
            .distinct()
            .collect(Collectors.joining(", "));
    return leftOut.isEmpty()
        ? List.of()
        : List.of("pprof adds values up, so these metrics are left out: " + leftOut);
  }

  private static Column first(StyledFrame view) {
    List<String> chosen = view.style().metrics();
    if (!chosen.isEmpty()) {
      return view.frame().column(chosen.get(0));
    }
    Column usual = view.frame().defaultMetric();
    return StackMetric.addsUp(usual)
        ? usual
        : ColumnChoice.all(view).stream()
            .filter(column -> addsUp(view.frame(), column))
            .findFirst()
            .orElse(usual);
  }

  private static boolean addsUp(GraphFrame frame, Column column) {
    return column.info().isMetric()
        && StackMetric.addsUp(column)
        && StackMetric.exclusiveForm(frame, column).isPresent();
  }

  /** The job and what the numbers stand for, as far as there is something to say. */
  private static List<String> description(StyledFrame view) {
    JobStatus status = view.frame().run().status();
    return Stream.of(status == null ? "" : status.job(), view.caption())
        .filter(text -> !text.isEmpty())
        .toList();
  }
}
