package io.rankgrove.model.diff;

import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.JobData;
import io.rankgrove.model.internal.MetricScan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One number per call path of one run, where a path is its names alone. The arrays are indexed by
 * path, hold NaN for none, and must not be changed.
 *
 * @param ranks how many ranks have the metric
 * @param total of the exclusive values; NaN if the metric has none that add up
 * @param parents an earlier path, or -1
 * @param exclusive the metric's exclusive form, or the values again if it has none that adds up
 */
public record RunProfile(
    String source,
    String metric,
    String unit,
    boolean inclusive,
    int ranks,
    double total,
    List<String> warnings,
    int[] parents,
    List<String> names,
    double[] values,
    double[] exclusive) {

  /**
   * Reads a job one rank at a time.
   *
   * @param source what to call the run in messages
   * @param metric null for the exclusive form of the default metric
   * @throws BadInputException if the job lacks the metric
   */
  public static RunProfile read(
      String source, JobData job, @Nullable String metric, OverRanks over) {
    MetricScan scan = new MetricScan(job);
    return scan.read(metric, false, subject -> new RunReader(subject, scan.tree(), over))
        .profile(source);
  }

  /**
   * A name that finds this metric in another run, whichever form that run calls by the bare name.
   */
  public String metricToMatch() {
    return Metric.baseName(metric) + (inclusive ? " (inc)" : " (exc)");
  }
}
