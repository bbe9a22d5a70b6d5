package io.rankgrove.model.ranks;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Internal;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.ResolvedRank;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Settings of a view across ranks. By default it takes the exclusive form of the default metric,
 * adds up each rank's threads, counts the ranks that ran a path, and lists the paths on which
 * balance would save most, work before waiting. Not thread-safe.
 *
 * <pre>{@code
 * RankReport report = new AcrossRanks().metric("time").top(10).report(job);
 * }</pre>
 */
public final class AcrossRanks {
  /** 128 MB of numbers. */
  private static final long DEFAULT_BATCH_VALUES = 16L << 20;

  @Nullable String metric;
  @Nullable Scaling scaling;
  @Nullable String path;
  @Nullable ToDoubleFunction<PathRow> sortKey;
  final SortedSet<Double> percents = new TreeSet<>(List.of(90.0, 99.0));
  @Nullable Predicate<String> waiting;
  @Nullable Integer thread;
  Duration staleAfter = Duration.ofSeconds(30);
  int nodeCount;
  int top = Integer.MAX_VALUE;
  long batchValues = DEFAULT_BATCH_VALUES;
  private @Nullable Double sortPercent;
  boolean hotPath;
  boolean ascending;
  boolean grid;

  /** A metric, or its laps, by the name that it has in a frame. */
  public AcrossRanks metric(String name) {
    metric = name;
    return this;
  }

  /** Looks at one thread of each rank, and leaves out the ranks that lack it. */
  public AcrossRanks thread(int number) {
    thread = number;
    return this;
  }

  public AcrossRanks scaling(Scaling rule) {
    scaling = rule;
    return this;
  }

  /** Adds up consecutive ranks in at most this many groups, as timemory's setting does. */
  public AcrossRanks nodeCount(int groups) {
    nodeCount = (int) positive(groups, "the node count");
    return this;
  }

  /** The percentiles to give in place of the 90th and 99th, each from 0 to 100. */
  public AcrossRanks percentiles(Collection<Double> wanted) {
    percents.clear();
    wanted.forEach(this::addPercentile);
    if (sortPercent != null) {
      percents.add(sortPercent);
    }
    return this;
  }

  /** Lists the largest first. */
  public AcrossRanks sortBy(Statistic statistic) {
    sortKey = statistic::of;
    sortPercent = null;
    return this;
  }

  /** Lists the largest first, and adds the percentile to those given. */
  public AcrossRanks sortByPercentile(double percent) {
    addPercentile(percent);
    sortPercent = percent;
    sortKey = row -> row.distribution().percentiles().getOrDefault(percent, Double.NaN);
    return this;
  }

  /** Lists the smallest first. */
  public AcrossRanks ascending() {
    ascending = true;
    return this;
  }

  public AcrossRanks top(int rows) {
    top = (int) positive(rows, "the number of rows");
    return this;
  }

  /**
   * Gives one path's value at every place.
   *
   * @param text names joined by {@code >}, of which the last few are enough if they are unique, or
   *     a path id in hexadecimal
   */
  public AcrossRanks path(String text) {
    path = text;
    return this;
  }

  /**
   * Lists the paths from the heaviest root down through each heaviest callee, until a node's own
   * value outweighs its callees'. The default metric is then inclusive.
   */
  public AcrossRanks hotPath() {
    hotPath = true;
    return this;
  }

  /** Gives every row's value at every place too. They are all held, so go with {@link #top}. */
  @Internal
  public AcrossRanks grid() {
    grid = true;
    return this;
  }

  /** Which names are waiting, in place of the known calls of MPI, NCCL, gloo and others. */
  public AcrossRanks waiting(Predicate<String> names) {
    waiting = names;
    return this;
  }

  /** How long an unfinished rank may be quiet; 30 seconds by default. */
  public AcrossRanks staleAfter(Duration quiet) {
    staleAfter = quiet;
    return this;
  }

  /**
   * How many values to hold at once. A job with more is read once for each batch of nodes, and if
   * it is running, later batches are more recent.
   */
  @Internal
  public AcrossRanks batchValues(long values) {
    batchValues = positive(values, "the size of a batch");
    return this;
  }

  /**
   * Reads the job.
   *
   * @throws BadInputException if the job lacks the metric or the path
   */
  public RankReport report(InMemoryJob job) {
    return report(job.data());
  }

  /** The same for a job that is kept anywhere. */
  @Internal
  public RankReport report(JobData job) {
    if (hotPath && path != null) {
      throw new BadInputException("choose one path or the hot path, not both");
    }
    return new RankAnalysis(this, job).report();
  }

  /** A rank with only the chosen thread; empty if it lacks that. */
  Optional<ResolvedRank> narrow(ResolvedRank rank) {
    Integer only = thread;
    if (only == null) {
      return Optional.of(rank);
    }
    return Optional.ofNullable(rank.threads().get(only))
        .map(
            cells ->
                new ResolvedRank(rank.rank(), new TreeMap<>(Map.of(only, cells)), rank.edges()));
  }

  private void addPercentile(double percent) {
    if (!(percent >= 0 && percent <= 100)) {
      throw new BadInputException("a percentile must be from 0 to 100, not " + percent);
    }
    percents.add(percent);
  }

  private static long positive(long number, String what) {
    if (number < 1) {
      throw new BadInputException(what + " must be positive, not " + number);
    }
    return number;
  }
}
