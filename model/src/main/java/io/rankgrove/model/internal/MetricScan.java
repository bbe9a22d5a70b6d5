package io.rankgrove.model.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.frame.Scope;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Streams a job's ranks, without per-call statistics, to a reader of one column. A job tells its
 * metrics only as its ranks pass, so the column is chosen at the first rank, and the job is read
 * again in the rare case that later ranks change the choice. Not thread-safe.
 */
public final class MetricScan {
  private static final Scope SCOPE = Scope.ALL.withoutStatistics();

  private final JobData job;
  private final CallTree tree = CallTree.merged();
  private final MetricCatalog catalog = new MetricCatalog();

  /**
   * What a reader is to read.
   *
   * @param live whether the job is one of the pipeline, whose state and age mean something
   */
  public record Subject(MetricChoice metric, JobStatus status, boolean live) {
    public List<String> warnings() {
      return Stream.concat(status.warnings().stream(), metric.warnings().stream()).toList();
    }
  }

  public MetricScan(JobData job) {
    this.job = job;
  }

  /** The nodes of every rank read so far. Their ids stay the same from one reading to the next. */
  public CallTree tree() {
    return tree;
  }

  /**
   * Returns a reader that has been given every rank.
   *
   * @param name null for the default metric, in the preferred form
   * @throws BadInputException if the job has no such column, or none at all
   */
  public <R extends Consumer<ResolvedRank>> R read(
      @Nullable String name, boolean preferInclusive, Function<Subject, R> newReader) {
    while (true) {
      try (JobSnapshot snapshot = job.open(SCOPE)) {
        Supplier<Subject> choose =
            () ->
                new Subject(
                    catalog.choose(name, preferInclusive, snapshot.status()),
                    snapshot.status(),
                    snapshot.live());
        Attempt<R> attempt = new Attempt<>(name, choose, newReader);
        snapshot.forEachRank(tree, attempt);
        if (choose.get().metric().equals(attempt.metric)) {
          return requireNonNull(attempt.reader);
        }
      }
    }
  }

  /** Reads the job as it is by now. */
  public void readAgain(Consumer<ResolvedRank> reader) {
    try (JobSnapshot snapshot = job.open(SCOPE)) {
      snapshot.forEachRank(tree, reader);
    }
  }

  private final class Attempt<R extends Consumer<ResolvedRank>> implements Consumer<ResolvedRank> {
    private final @Nullable String name;
    private final Supplier<Subject> choose;
    private final Function<Subject, R> newReader;
    private boolean started;
    @Nullable MetricChoice metric;
    @Nullable R reader;

    Attempt(@Nullable String name, Supplier<Subject> choose, Function<Subject, R> newReader) {
      this.name = name;
      this.choose = choose;
      this.newReader = newReader;
    }

    @Override
    public void accept(ResolvedRank rank) {
      catalog.add(rank);
      if (!started && catalog.has(name)) {
        Subject subject = choose.get();
        metric = subject.metric();
        reader = newReader.apply(subject);
      }
      started = true;
      if (reader != null) {
        reader.accept(rank);
      }
    }
  }
}
