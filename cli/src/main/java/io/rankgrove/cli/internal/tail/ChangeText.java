package io.rankgrove.cli.internal.tail;

import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.client.MergedTrees;
import io.rankgrove.client.internal.JobFollower;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.views.text.Text;
import io.rankgrove.views.text.TextTable;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A change for a person: the job's state, and the heaviest part of its tree by one metric. */
public record ChangeText(@Nullable String chosenMetric, int top) {
  private static final int MAX_LABEL_LENGTH = 100;
  private static final int MAX_INDENT_LEVELS = 40;
  private static final Comparator<MergedTree.MergedMetric> TIME_THEN_INCLUSIVE =
      Comparator.comparing(
              (MergedTree.MergedMetric metric) -> !Metric.baseName(metric.name()).equals("time"))
          .thenComparing(metric -> !metric.inclusive());

  public void print(MergedTrees.Change change, Terminal terminal) throws IOException {
    if (change.tree().isEmpty()) {
      terminal.println(Text.printable("job " + change.job() + ": deleted"));
    } else {
      MergedTree tree = change.tree().get();
      terminal.println(Text.printable(heading(tree)));
      Optional<MergedTree.MergedMetric> metric = metric(tree);
      if (metric.isPresent() && top > 0) {
        terminal.println(table(tree.paths(), metric.get()));
      } else if (metric.isEmpty() && chosenMetric != null) {
        List<String> names = tree.metrics().stream().map(MergedTree.MergedMetric::name).toList();
        terminal.warn(
            "job '%s' has no metric '%s'; it has %s".formatted(tree.job(), chosenMetric, names));
      }
    }
    terminal.println("");
  }

  private static String heading(MergedTree tree) {
    String time =
        DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
            .format(Instant.ofEpochMilli(tree.updatedMs()).atZone(ZoneId.systemDefault()));
    return "job %s: %s, %s paths, updated %s"
            .formatted(JobFollower.nameOf(tree), tree.state().word(), tree.paths().size(), time)
        + tree.warnings().stream().map(warning -> "; " + warning).collect(Collectors.joining());
  }

  private Optional<MergedTree.MergedMetric> metric(MergedTree tree) {
    String name =
        chosenMetric != null ? chosenMetric : tree.metadata().get(Fragment.DEFAULT_METRIC);
    Optional<MergedTree.MergedMetric> named =
        tree.metrics().stream().filter(m -> m.name().equals(name)).findFirst();
    return named.isPresent() || chosenMetric != null
        ? named
        : tree.metrics().stream().min(TIME_THEN_INCLUSIVE);
  }

  private List<String> table(List<MergedTree.MergedPath> paths, MergedTree.MergedMetric metric) {
    List<Line> lines = new ArrayList<>();
    Map<Long, Integer> levels = new HashMap<>();
    for (MergedTree.MergedPath path : heaviest(paths, metric.name())) {
      int level = levels.getOrDefault(path.parentId(), -1) + 1;
      levels.put(path.id(), level);
      String label =
          "  ".repeat(Math.min(level, MAX_INDENT_LEVELS)) + shortened(path.node().label());
      lines.add(new Line(label, path.measure(metric.name())));
    }
    if (paths.size() > top) {
      lines.add(new Line("... and " + (paths.size() - top) + " more", Optional.empty()));
    }
    return new TextTable<>(lines)
        .text("mean", line -> line.cell(m -> rounded(m.mean())))
        .text("min", line -> line.cell(m -> rounded(m.min())))
        .text("max", line -> line.cell(m -> rounded(m.max())))
        .text("on rank", line -> line.cell(m -> "" + m.maxRank()))
        .label(MetricNames.withUnit(metric.name(), metric.unit()), Line::label)
        .linesOfAllColumns();
  }

  private record Line(String label, Optional<MergedTree.Measure> measure) {
    String cell(Function<MergedTree.Measure, String> text) {
      return measure.map(text).orElse("");
    }
  }

  /** The top paths in pre-order. Each ranks by its subtree's maximum, which keeps ancestors in. */
  private List<MergedTree.MergedPath> heaviest(List<MergedTree.MergedPath> paths, String metric) {
    Map<Long, Double> below = new HashMap<>();
    double[] weights = new double[paths.size()];
    for (int i = paths.size() - 1; i >= 0; i--) {
      MergedTree.MergedPath path = paths.get(i);
      double own = path.measure(metric).map(MergedTree.Measure::mean).orElse(0.0);
      weights[i] = Math.max(own, below.getOrDefault(path.id(), own));
      below.merge(path.parentId(), weights[i], Math::max);
    }
    return IntStream.range(0, paths.size())
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -weights[i]))
        .limit(top)
        .sorted()
        .map(paths::get)
        .toList();
  }

  private static String shortened(String label) {
    return label.length() <= MAX_LABEL_LENGTH
        ? label
        : label.substring(0, MAX_LABEL_LENGTH) + "...";
  }

  private static String rounded(double value) {
    return String.format(
        Locale.ROOT, value != 0 && Math.abs(value) < 0.001 ? "%.2e" : "%.3f", value);
  }
}
