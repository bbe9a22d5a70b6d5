package io.rankgrove.model.internal.assemble;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Field;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.Coverage;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.ToolStatistics;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a job's ranks, without per-call statistics, to a reader of one column. A job tells its
 * metrics only as its ranks pass, so the column is chosen at the first rank, and the job is read
 * again in the rare case that later ranks change the choice. Not thread-safe.
 */
public final class MetricScan {
  /** The metadata key for the rank count of a run whose profiler added ranks together. */
  public static final String COLLAPSED_RANKS = "collapsed_ranks";

  private static final Scope SCOPE = Scope.ALL.withoutStatistics();

  private final JobData job;
  private final Scope scope;
  private final CallTree tree = CallTree.merged();
  private final MetricCatalog catalog = new MetricCatalog();

  /** The stored metrics that the reader needs. Empty means all, until the column is chosen. */
  private final Set<Metric> needed = new HashSet<>();

  /** The fields of those that it needs, with the same rule. */
  private final Set<Field> neededFields = EnumSet.noneOf(Field.class);

  /**
   * What a reader is to read.
   *
   * @param live whether the job is one of the pipeline, whose state and age mean something
   */
  public record Subject(MetricChoice metric, JobStatus status, boolean live) {
    public List<String> warnings() {
      return Stream.of(status.warnings(), metric.warnings(), collapseWarnings())
          .flatMap(List::stream)
          .toList();
    }

    /** The same for a comparison of whole runs, to which it matters that a job has not ended. */
    public List<String> warningsAsWholeRun() {
      if (!live
          || status.state() == JobState.COMPLETE
          || status.metadata().containsKey(Coverage.SINCE)) {
        return warnings();
      }
      String unfinished =
          "the job "
              + (status.state() == JobState.FAILED ? "has " : "is ")
              + status.state().word()
              + ", so its values may be too low";
      return Stream.concat(warnings().stream(), Stream.of(unfinished)).toList();
    }

    /** Metadata outlives a rewritten file, so it counts only while the job has fewer ranks. */
    private List<String> collapseWarnings() {
      String ran = status.metadata().getOrDefault(COLLAPSED_RANKS, "");
      if (status.metadata().containsKey(ToolStatistics.REDUCED_RANKS)
          || !ran.matches("\\d{1,9}")
          || Integer.parseInt(ran) <= status.rankCount()) {
        return List.of();
      }
      return List.of(
          "the run had %s ranks, but its profile has them added up into %d; to keep them apart, turn off timemory's collapse_processes or use its tree file"
              .formatted(ran, status.rankCount()));
    }
  }

  public MetricScan(JobData job) {
    this(job, SCOPE);
  }

  private MetricScan(JobData job, Scope scope) {
    this.job = job;
    this.scope = scope;
  }

  /** One that reads a single rank, and others only through {@link #readRank}. */
  public static MetricScan ofRank(JobData job, int rank) {
    return new MetricScan(job, SCOPE.withRank(rank));
  }

  /** The nodes of every rank read so far. Their ids stay the same from one reading to the next. */
  public CallTree tree() {
    return tree;
  }

  /**
   * Returns a reader that has been given every rank, with the numbers of the chosen column, of its
   * exclusive form and, if that is preferred, of its inclusive form.
   *
   * @param name null for the default metric, in the preferred form
   * @throws BadInputException if the job has no such column, or none at all
   */
  public <R extends Consumer<ResolvedRank>> R read(
      @Nullable String name, boolean preferInclusive, Function<Subject, R> newReader) {
    return read(name, preferInclusive, (subject, snapshot) -> newReader.apply(subject));
  }

  /** The same for a reader that also wants the marks of the snapshot, while that is open. */
  public <R extends Consumer<ResolvedRank>> R read(
      @Nullable String name,
      boolean preferInclusive,
      BiFunction<Subject, JobSnapshot, R> newReader) {
    while (true) {
      needed.clear();
      neededFields.clear();
      try (JobSnapshot snapshot = job.open(scope)) {
        Attempt<R> attempt = new Attempt<>(name, preferInclusive, snapshot, newReader);
        snapshot.forEachRank(tree, this::isNeeded, this::isNeededField, attempt);
        if (attempt.choose().metric().equals(attempt.metric)) {
          return requireNonNull(attempt.reader);
        }
      }
    }
  }

  /** Reads the job as it is by now. */
  public void readAgain(Consumer<ResolvedRank> reader) {
    readAgain(scope, reader);
  }

  /** Reads one rank as it is by now. */
  public void readRank(int rank, Consumer<ResolvedRank> reader) {
    readAgain(SCOPE.withRank(rank), reader);
  }

  private void readAgain(Scope wanted, Consumer<ResolvedRank> reader) {
    try (JobSnapshot snapshot = job.open(wanted)) {
      snapshot.forEachRank(tree, this::isNeeded, this::isNeededField, reader);
    }
  }

  private void need(Measure measure) {
    needed.add(measure.stored());
    Field.ALL.stream().filter(measure::reads).forEach(neededFields::add);
  }

  private boolean isNeededField(Field field) {
    return neededFields.isEmpty() || neededFields.contains(field);
  }

  private boolean isNeeded(Metric metric) {
    return needed.isEmpty() || needed.contains(metric);
  }

  private final class Attempt<R extends Consumer<ResolvedRank>> implements Consumer<ResolvedRank> {
    private final @Nullable String name;
    private final boolean withInclusive;
    private final JobSnapshot snapshot;
    private final BiFunction<Subject, JobSnapshot, R> newReader;
    private boolean started;
    @Nullable MetricChoice metric;
    @Nullable R reader;

    Attempt(
        @Nullable String name,
        boolean withInclusive,
        JobSnapshot snapshot,
        BiFunction<Subject, JobSnapshot, R> newReader) {
      this.name = name;
      this.withInclusive = withInclusive;
      this.snapshot = snapshot;
      this.newReader = newReader;
    }

    Subject choose() {
      JobStatus status = snapshot.status();
      return new Subject(catalog.choose(name, withInclusive, status), status, snapshot.live());
    }

    @Override
    public void accept(ResolvedRank rank) {
      catalog.add(rank);
      if (!started && catalog.has(name)) {
        Subject subject = choose();
        metric = subject.metric();
        Stream.of(metric.chosen(), metric.exclusive(), withInclusive ? metric.inclusive() : null)
            .filter(Objects::nonNull)
            .forEach(MetricScan.this::need);
        reader = newReader.apply(subject, snapshot);
      }
      started = true;
      if (reader != null) {
        reader.accept(rank);
      }
    }
  }
}
