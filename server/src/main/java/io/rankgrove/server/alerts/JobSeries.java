package io.rankgrove.server.alerts;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.rankgrove.merge.internal.publish.TopPaths.TopPath;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.model.internal.alerts.AlertKind;
import io.rankgrove.model.internal.alerts.JobFigures;
import io.rankgrove.views.text.Text;
import io.rankgrove.views.text.TextTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The series that {@code /metrics} has for each watched job. Thread-safe. */
final class JobSeries {

  static final int MOST_JOBS = 100;

  private static final int MOST_PATH_LENGTH = 200;

  /** Not {@code job}, which Prometheus gives to every series as the name of the scrape. */
  private static final String JOB = "rankgrove_job";

  /** What is known of one job. */
  record Sample(JobFigures figures, List<Alert> openAlerts, List<TopPath> topPaths) {}

  private enum Series {
    STATE("state", "1 for the state that the job is in"),
    RANKS("ranks", "The job's ranks"),
    IMBALANCE("imbalance.ratio", "The most work of a rank over the mean, in the last 30 s"),
    SLOW_RANK("slow.rank", "The number of the rank that is a straggler or holds the others up"),
    WAITING("waiting.ratio", "The share of the ranks' time spent waiting, in the last 30 s"),
    OPEN_CALL("open.call.seconds", "The longest time that a rank has been in its present call"),
    PATH("path.seconds", "The exclusive time of a top path, as the mean over ranks"),
    ALERT("alert", "1 while the job has an alert of this kind");

    final String name;
    final String description;

    Series(String name, String description) {
      this.name = "rankgrove.job." + name;
      this.description = description;
    }
  }

  private final Map<Series, MultiGauge> gauges = new EnumMap<>(Series.class);

  JobSeries(MeterRegistry registry) {
    for (Series series : Series.values()) {
      gauges.put(
          series,
          MultiGauge.builder(series.name).description(series.description).register(registry));
    }
  }

  /** Of too many jobs, it takes those with alerts, then those still sending, then the largest. */
  synchronized void show(List<Sample> samples) {
    List<Sample> shown =
        samples.stream()
            .sorted(
                Comparator.comparing((Sample it) -> it.openAlerts.isEmpty())
                    .thenComparing(it -> !it.figures.status().state().isSending())
                    .thenComparing(it -> -it.figures.status().rankCount())
                    .thenComparing(it -> it.figures.status().job()))
            .limit(MOST_JOBS)
            .toList();
    gauges.forEach(
        (series, gauge) -> {
          List<MultiGauge.Row<?>> rows = new ArrayList<>();
          shown.forEach(sample -> rows.addAll(rows(series, sample)));
          gauge.register(rows, true);
        });
  }

  private static List<MultiGauge.Row<Number>> rows(Series series, Sample sample) {
    JobFigures figures = sample.figures;
    Tags job = Tags.of(JOB, figures.status().job());
    return switch (series) {
      case STATE -> row(job.and("state", figures.status().state().word()), 1);
      case RANKS -> row(job, figures.status().rankCount());
      case IMBALANCE -> row(job, figures.imbalance());
      case SLOW_RANK -> slowRanks(job, sample.openAlerts);
      case WAITING -> row(job, figures.waitingShare());
      case OPEN_CALL -> row(job, figures.longestCallSeconds());
      case PATH ->
          sample.topPaths.stream()
              .map(path -> MultiGauge.Row.of(job.and(tags(path)), path.seconds()))
              .toList();
      case ALERT ->
          sample.openAlerts.stream()
              .map(Alert::kind)
              .distinct()
              .map(kind -> MultiGauge.Row.of(job.and("kind", kind.word()), 1))
              .toList();
    };
  }

  private static List<MultiGauge.Row<Number>> row(Tags tags, double value) {
    return Double.isNaN(value) ? List.of() : List.of(MultiGauge.Row.of(tags, value));
  }

  /** Of each kind, the first rank of the oldest alert. */
  private static List<MultiGauge.Row<Number>> slowRanks(Tags job, List<Alert> open) {
    return Stream.of(AlertKind.STRAGGLER, AlertKind.HELD_UP)
        .flatMap(kind -> open.stream().filter(alert -> alert.kind() == kind).limit(1))
        .map(it -> MultiGauge.Row.of(job.and("kind", it.kind().word()), it.ranks().get(0)))
        .toList();
  }

  /** The id keeps paths apart whose shortened texts are equal. */
  private static Tags tags(TopPath path) {
    String text = Text.printable(TextTable.path(path.names()));
    return Tags.of(
        "path",
        text.codePoints()
            .limit(MOST_PATH_LENGTH)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString(),
        "path_id",
        "%016x".formatted(path.id()));
  }
}
