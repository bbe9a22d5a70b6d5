package io.rankgrove.client;

import static java.util.Objects.requireNonNull;

import io.rankgrove.client.internal.launch.JobIdentity;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Times the regions of one rank, with a call tree per thread, and sends what they gain in the
 * background. Thread-safe. Recording never throws and never waits for the sink.
 *
 * <pre>{@code
 * try (var recorder = Recorder.builder().job("heat").start();
 *     var main = recorder.region("main")) {
 *   try (var solve = recorder.region("solve")) {
 *     solve();
 *   }
 * }
 * }</pre>
 *
 * <p>A new thread's regions go under the region in which the thread was created. A pool's threads
 * outlive such regions, so give them tasks that {@link #wrap(Runnable)} made.
 */
public final class Recorder implements AutoCloseable {
  private final ThreadLocal<ThreadPosition> places;
  private final Flusher flusher;
  private final RankEnding ending;
  private final String job;

  private Recorder(Builder builder, FragmentSink sink, boolean ownsSink) {
    Fragment template = builder.template();
    ThreadTrees trees = new ThreadTrees(builder.clock, new RangeChoice(builder.ranges));
    job = template.job();
    flusher = new Flusher(trees, template, builder.clock, builder.flushInterval, sink);
    ending = new RankEnding(flusher, template, sink, ownsSink, builder.closeTimeout);
    places = ThreadPosition.perThread(trees);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The job as NAME@RUN, which names this run and no other wherever a job is named. */
  public String job() {
    return job;
  }

  /** Enters a region under the one that the calling thread is in. */
  public Region region(String label) {
    return places.get().tree().enter(label);
  }

  /** The task with its regions under the one that the calling thread is in now. */
  public Runnable wrap(Runnable task) {
    PathTimer origin = places.get().path();
    return () -> {
      try (Region visit = places.get().visit(origin)) {
        task.run();
      }
    };
  }

  /** The task with its regions under the one that the calling thread is in now. */
  public <T> Callable<T> wrap(Callable<T> task) {
    PathTimer origin = places.get().path();
    return () -> {
      try (Region visit = places.get().visit(origin)) {
        return task.call();
      }
    };
  }

  /** An executor that wraps each task as it is submitted. */
  public Executor wrap(Executor executor) {
    return task -> executor.execute(wrap(task));
  }

  /**
   * Sends the rest and marks the rank as finished, waiting no longer than the close timeout.
   * Regions that are open count up to now, without a lap. A sink that was given stays open. Runs at
   * JVM exit if it has not run before. An uncaught exception or an exit code within a minute still
   * fails the rank.
   */
  @Override
  public void close() {
    ending.close();
  }

  /** {@link System#exit}, for a JVM that does not tell recorders the status by itself. */
  public static void exit(int status) {
    ExitStatus.announce(status);
    System.exit(status);
  }

  private void start() {
    places.get().tree();
    flusher.start();
    ending.watch();
  }

  /** Settings of a recorder. Those that are not given come from the environment. */
  public static final class Builder {
    private final RecorderVariables variables = new RecorderVariables(System.getenv());
    private final Map<String, String> parameters = variables.parameters();
    private final List<String> ranges = new ArrayList<>(variables.ranges());
    private final Map<String, String> metadata = new HashMap<>();
    private @Nullable String job;
    private @Nullable Integer rank;
    private @Nullable Integer rankCount;
    private Duration flushInterval = variables.flushInterval();
    private Duration closeTimeout = Duration.ofSeconds(10);
    private LongSupplier clock = System::nanoTime;

    private Builder() {}

    /** The NAME, to which the run is added. A name that has an {@code @} is taken as it is. */
    public Builder job(String job) {
      this.job = job;
      return this;
    }

    public Builder rank(int rank) {
      this.rank = rank;
      return this;
    }

    /** The job's number of ranks, without which it is never complete; 0 if unknown. */
    public Builder rankCount(int rankCount) {
      this.rankCount = rankCount;
      return this;
    }

    /** Something that is varied between runs, such as the problem size. */
    public Builder parameter(String name, Object value) {
      parameters.put(name, String.valueOf(value));
      return this;
    }

    /** Something that describes the run, such as a commit. */
    public Builder metadata(String name, Object value) {
      metadata.put(name, String.valueOf(value));
      return this;
    }

    /**
     * Also sends when these regions ran, for timelines. Each is a label, in which {@code *} is any
     * text, or {@code CATEGORY=LABEL}.
     */
    public Builder ranges(String... regions) {
      ranges.addAll(List.of(regions));
      return this;
    }

    /** How often deltas are sent; every second by default. */
    public Builder flushInterval(Duration interval) {
      flushInterval = positive(interval, "flush interval");
      return this;
    }

    /** How long {@link Recorder#close} waits for the sink; ten seconds by default. */
    public Builder closeTimeout(Duration timeout) {
      closeTimeout = positive(timeout, "close timeout");
      return this;
    }

    /** Nanoseconds that never go back, the same on every thread; {@link System#nanoTime}. */
    public Builder clock(LongSupplier nanoseconds) {
      clock = nanoseconds;
      return this;
    }

    /**
     * Starts to record, with the calling thread as thread 0. Recorders may share a sink, which the
     * caller closes after them.
     *
     * @throws BadInputException if the job's name, the rank or the rank count is impossible
     */
    public Recorder start(FragmentSink sink) {
      return start(requireNonNull(sink), false);
    }

    /**
     * Starts to record into {@code RANKGROVE_SPOOL} if that is set, else to {@code
     * RANKGROVE_SERVER} or the default server on this machine.
     *
     * @throws BadInputException as the other method does
     */
    public Recorder start() {
      return start(variables.sink(), true);
    }

    private Recorder start(FragmentSink sink, boolean ownsSink) {
      Recorder recorder = new Recorder(this, sink, ownsSink);
      recorder.start();
      return recorder;
    }

    private Fragment template() {
      JobIdentity found = JobIdentity.ofThisProcess();
      int ownRank = rank != null ? rank : found.rank();
      int foundCount = rank != null ? found.rankCountFor(rank) : found.rankCount();
      int count = rankCount != null ? rankCount : foundCount;
      String ownJob = found.claimJob(job != null ? job : found.name(), ownRank, count);
      Instant now = Instant.now();
      long nowNs = ChronoUnit.NANOS.between(Instant.EPOCH, now);
      Map<String, String> allMetadata = new HashMap<>(metadata);
      allMetadata.put("rankgrove.started", Long.toString(now.toEpochMilli()));
      if (count == 0) {
        allMetadata.put(Fragment.UNKNOWN_RANK_COUNT, "true");
      }
      return Fragment.builder(ownJob, UUID.randomUUID().toString(), 0)
          .rank(ownRank)
          .rankCount(count)
          .host(JobIdentity.host())
          .span(nowNs, nowNs)
          .parameters(parameters)
          .metadata(allMetadata)
          .build();
    }

    private static Duration positive(Duration duration, String what) {
      if (duration.isNegative() || duration.isZero()) {
        throw new BadInputException("the " + what + " must be positive, not " + duration);
      }
      return duration;
    }
  }
}
