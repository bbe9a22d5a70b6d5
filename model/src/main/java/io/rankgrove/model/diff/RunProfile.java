package io.rankgrove.model.diff;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Internal;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.tree.NamePaths;
import io.rankgrove.model.internal.tree.Units;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One number per call path of one run, where a path is its names alone. Immutable. */
public final class RunProfile {
  private final String source;
  private final JobStatus status;
  private final ColumnInfo column;
  private final int ranks;
  private final double total;
  private final List<String> warnings;
  private final Paths paths;

  /**
   * Indexed by path, with NaN for no value.
   *
   * @param parents an earlier path, or -1
   * @param exclusive the metric's exclusive form, or the values again if it has none that adds up
   */
  record Paths(int[] parents, List<String> names, double[] values, double[] exclusive) {}

  RunProfile(
      String source,
      JobStatus status,
      ColumnInfo column,
      int ranks,
      double total,
      List<String> warnings,
      Paths paths) {
    this.source = source;
    this.status = status;
    this.column = column;
    this.ranks = ranks;
    this.total = total;
    this.warnings = List.copyOf(warnings);
    this.paths = paths;
  }

  /**
   * Reads a job one rank at a time.
   *
   * @param source what to call the run in messages
   * @param metric null for the exclusive form of the default metric
   * @throws BadInputException if the job lacks the metric
   */
  public static RunProfile read(
      String source, InMemoryJob job, @Nullable String metric, OverRanks over) {
    return read(source, job.data(), metric, over);
  }

  /** The same for a job that is kept anywhere. */
  @Internal
  public static RunProfile read(
      String source, JobData job, @Nullable String metric, OverRanks over) {
    MetricScan scan = new MetricScan(job);
    Function<MetricScan.Subject, RunReader> reader =
        subject -> new RunReader(subject, scan.tree(), over);
    RunReader first = scan.read(metric, false, reader);
    return first
        .profilersMaximum(metric == null)
        .map(name -> scan.read(name, false, reader))
        .orElse(first)
        .profile(source);
  }

  public String source() {
    return source;
  }

  @Internal
  public JobStatus status() {
    return status;
  }

  public String metric() {
    return column.name();
  }

  public String unit() {
    return column.unit();
  }

  public boolean inclusive() {
    return column.inclusive();
  }

  /** How many ranks have the metric. */
  public int ranks() {
    return ranks;
  }

  /** The total of the exclusive values; NaN if the metric has none that add up. */
  public double total() {
    return total;
  }

  public List<String> warnings() {
    return warnings;
  }

  /**
   * A name that finds this metric in another run, whichever form that run calls by the bare name.
   */
  public String metricToMatch() {
    return column.spelledOut();
  }

  /** The same run with every number multiplied. */
  @Internal
  public RunProfile times(double factor) {
    UnaryOperator<double[]> scaled = all -> Arrays.stream(all).map(x -> x * factor).toArray();
    return new RunProfile(
        source,
        status,
        column,
        ranks,
        total * factor,
        warnings,
        new Paths(
            paths.parents, paths.names, scaled.apply(paths.values), scaled.apply(paths.exclusive)));
  }

  /** The id of each of its paths among those of other runs, to which new ones are added. */
  @Internal
  public int[] placeIn(NamePaths shared) {
    int[] ids = new int[paths.parents.length];
    for (int i = 0; i < ids.length; i++) {
      int parent = paths.parents[i];
      ids[i] = shared.intern(parent < 0 ? Shape.ROOT : ids[parent], paths.names.get(i));
    }
    return ids;
  }

  /** For each of its paths, with NaN for no value. */
  @Internal
  public double[] values() {
    return paths.values.clone();
  }

  /**
   * What converts its numbers to another run's unit. Throws {@link BadInputException} if nothing
   * does.
   */
  @Internal
  public double factorTo(RunProfile reference) {
    return Units.factor(unit(), reference.unit())
        .orElseThrow(
            () ->
                new BadInputException(
                    "'%s' is in %s in %s and in %s in %s, which cannot be converted; choose another metric, or measure both alike"
                        .formatted(
                            reference.metric(),
                            reference.unit(),
                            reference.source,
                            unit(),
                            source)));
  }

  Paths paths() {
    return paths;
  }
}
