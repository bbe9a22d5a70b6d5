package io.rankgrove.client;

import static java.util.Objects.requireNonNull;

import io.rankgrove.client.internal.jvm.ExitStatus;
import io.rankgrove.client.internal.jvm.Handover;
import io.rankgrove.client.internal.jvm.RecorderLog;
import io.rankgrove.client.internal.launch.JobIdentity;
import io.rankgrove.client.internal.sampling.JvmSampler;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobNames;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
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
  private final ThreadTrees trees;
  private final Flusher flusher;
  private final RankEnding ending;
  private final Fragment template;

  private Recorder(
      Builder builder,
      Handover.Identity own,
      Handover agent,
      boolean maySample,
      FragmentSink sink,
      boolean ownsSink) {
    template = builder.template(own, agent);
    JvmSampler sampler = maySample ? builder.sampler(agent) : null;
    trees = new ThreadTrees(builder.clock, new RangeChoice(builder.ranges), sampler);
    flusher =
        new Flusher(trees, template, agent.sequences(), builder.clock, builder.flushInterval, sink);
    ending = new RankEnding(flusher, template, sink, ownsSink, builder.closeTimeout);
    places = ThreadPosition.perThread(trees);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The job as NAME@RUN, which names this run and no other wherever a job is named. */
  public String job() {
    return template.job();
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

  /** Ends the agent's recording for a recorder of the program's own. */
  Handover handOver(Handover.Identity successor, String ownName, double sampleRate) {
    boolean continued =
        successor.equals(new Handover.Identity(ownName, template.rank(), template.rankCount()));
    boolean sent = ending.handOver(continued);
    return continued
        ? new Handover(
            template.job(), template.source(), flusher.unusedSequences(), sent, sampleRate)
        : new Handover("", "", List.of(), sent, sampleRate);
  }

  private Recorder start(Duration silence) {
    ThreadTree main = places.get().tree();
    flusher.start(silence);
    ending.watch();
    if (trees.sampler != null) {
      trees.sampler.start(trees, requireNonNull(main.samples));
    }
    return this;
  }

  /** Settings of a recorder. Those that are not given come from the environment. */
  public static final class Builder {
    private final RecorderVariables variables = new RecorderVariables(System.getenv());
    private final Map<String, String> parameters = variables.parameters();
    private final List<String> ranges = new ArrayList<>(variables.ranges());
    private final Map<String, String> metadata = variables.metadata();
    private @Nullable String job;
    private @Nullable Integer rank;
    private @Nullable Integer rankCount;
    private Duration flushInterval = variables.flushInterval();
    private OptionalDouble sampleRate = variables.sampleRate();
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

    /**
     * Also samples the stacks of all threads, this many times a second; 0 for not at all. The tree
     * then has the root {@code program}, and the functions stand below the regions.
     */
    public Builder sample(double perSecond) {
      if (!(perSecond >= 0)) {
        throw new BadInputException("the samples a second must be 0 or more, not " + perSecond);
      }
      sampleRate = OptionalDouble.of(perSecond);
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
      // An agent goes on with its own job, and a JVM has one sampler.
      boolean maySample = !Handover.isAgentRecording();
      return new Recorder(this, identity(), Handover.NONE, maySample, requireNonNull(sink), false)
          .start(Duration.ZERO);
    }

    /**
     * Starts to record into {@code RANKGROVE_SPOOL} if that is set, else to {@code
     * RANKGROVE_SERVER} or the default server on this machine. It takes over from Rankgrove's
     * agent, if the JVM has that.
     *
     * @throws BadInputException as the other method does
     */
    public Recorder start() {
      return startSilent(Duration.ZERO);
    }

    /** The same, but it sends nothing for a while unless it is closed. */
    Recorder startSilent(Duration silence) {
      Handover.Identity own = identity();
      return new Recorder(this, own, Handover.fromAgent(own), true, variables.sink(), true)
          .start(silence);
    }

    private @Nullable JvmSampler sampler(Handover agent) {
      double rate = sampleRate.orElse(agent.sampleRate());
      if (rate == 0) {
        return null;
      }
      if (!JvmSampler.isPossible()) {
        RecorderLog.warn(
            "Rankgrove takes no samples: they need the modules jdk.jfr and java.management; run on a full JDK");
        return null;
      }
      return new JvmSampler(rate, clock, !agent.sent());
    }

    private Handover.Identity identity() {
      JobIdentity found = JobIdentity.ofThisProcess();
      int ownRank = rank != null ? rank : found.rank();
      int foundCount = rank != null ? found.rankCountFor(rank) : found.rankCount();
      int count = rankCount != null ? rankCount : foundCount;
      return new Handover.Identity(
          job != null ? JobNames.check(job) : found.name(), ownRank, count);
    }

    private Fragment template(Handover.Identity own, Handover agent) {
      Instant now = Instant.now();
      long nowNs = ChronoUnit.NANOS.between(Instant.EPOCH, now);
      Map<String, String> allMetadata = new HashMap<>(metadata);
      allMetadata.put("rankgrove.started", Long.toString(now.toEpochMilli()));
      if (own.rankCount() == 0) {
        allMetadata.put(Fragment.UNKNOWN_RANK_COUNT, "true");
      }
      // The server must not take a long interval for silence.
      if (flushInterval.toMillis() > 1_000) {
        allMetadata.put("rankgrove.interval", Long.toString(flushInterval.toMillis()));
      }
      Fragment.Builder first =
          agent.isContinued()
              ? Fragment.builder(agent.job(), agent.source(), 0)
              : Fragment.builder(
                  JobIdentity.ofThisProcess().claimJob(own.name(), own.rank(), own.rankCount()),
                  UUID.randomUUID().toString(),
                  0);
      return first
          .rank(own.rank())
          .rankCount(own.rankCount())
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
