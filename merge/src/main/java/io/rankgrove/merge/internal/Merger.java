package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.active.JobWriter;
import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.read.JobData;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.errors.StreamsException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Merges the fragments topic into RocksDB, exactly once, and reads jobs back from whichever
 * instances hold them. Thread-safe. Reads throw {@link NotReadyException} rather than give a part.
 */
public final class Merger implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Merger.class);
  private static final Duration RETRY_EVERY = Duration.ofMillis(100);
  private static final Duration KEEP_EVERY = Duration.ofSeconds(2);
  private static final Duration AUDIT_EVERY = Duration.ofSeconds(30);

  private final MergerSettings settings;
  private final Admin admin;
  private final TopicSetup topics;
  private final MergerLag lag;
  private final WholeJobs jobs;
  private final JobCatalog catalog;
  private final TopicCleaning cleaning;
  private final Thread keeper = new Thread(this::startAndKeep, "rankgrove-merger");
  private final CompletableFuture<InputTopics> queues = new CompletableFuture<>();
  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final CatchUp catchUp = new CatchUp(queues);
  private volatile @Nullable TopologyRunner runner;
  private volatile @Nullable String waitingFor;
  private volatile long backlog;
  private volatile boolean kafkaAway;
  private long auditedNs = System.nanoTime();
  private boolean closed;

  private Merger(MergerSettings settings) {
    this.settings = settings;
    Map<String, Object> properties = settings.kafka().propertiesFor("admin");
    properties.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
    properties.putIfAbsent(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, 30_000);
    properties.putIfAbsent(AdminClientConfig.RECONNECT_BACKOFF_MAX_MS_CONFIG, 200);
    try {
      admin = Admin.create(properties);
    } catch (KafkaException e) {
      throw settings.kafka().refusedBy(e);
    }
    topics = new TopicSetup(admin, settings);
    cleaning = new TopicCleaning(admin, topics.compactedTopics());
    lag = new MergerLag(settings.kafka());
    jobs = new WholeJobs(this::partitions, lag::now, settings.stallAfter(), settings.watcher());
    catalog = new JobCatalog(jobs.withCurrentNames());
    waitingFor = "Kafka at " + settings.kafka().bootstrap() + " has not answered yet";
  }

  /** Returns at once. The merger waits for the broker for as long as it takes. */
  public static Merger start(MergerSettings settings) {
    Merger merger = new Merger(settings);
    merger.keeper.setDaemon(true);
    merger.keeper.start();
    return merger;
  }

  /** Completes when the topics exist, so that clients can use them. */
  public CompletableFuture<?> topicsCreated() {
    return queues.copy();
  }

  /** Completes with the cause if the merger stops for good. */
  public CompletableFuture<Throwable> failure() {
    return failure.copy();
  }

  /** Why this instance should not be sent work just now, after asking every partition's owner. */
  public Optional<String> whyNotReady() {
    return kafkaAway
        ? Optional.of("Kafka at " + settings.kafka().bootstrap() + " does not answer")
        : whyNot(this::partitions);
  }

  public boolean isReady() {
    return whyNotReady().isEmpty();
  }

  /** Whether it became ready in time. Returns early if the merger fails. */
  public boolean awaitReady(Duration timeout) throws InterruptedException {
    return waitUntil(() -> failure.isDone() || isReady(), timeout) && !failure.isDone();
  }

  /** Whether everything that Kafka holds now was merged in time, by all instances. */
  public boolean awaitCaughtUp(Duration timeout) throws InterruptedException {
    try {
      return catchUp.within(timeout).get();
    } catch (ExecutionException e) {
      return false;
    }
  }

  /** For callers that wait without a thread of their own. */
  public CatchUp catchUp() {
    return catchUp;
  }

  /** The records that wait to be merged by any instance, as of a few seconds ago. */
  public long backlog() {
    return backlog;
  }

  /** How often this instance has written a thread's sums from the heap to its stores. */
  public long checkpoints() {
    return topology().map(RunningTopology::checkpoints).orElse(0L);
  }

  /** Of the fragments topic. Waits until the topics exist. */
  public int partitionCount() {
    return queues.join().partitionCount();
  }

  /** Whether the latest attempt to reach Kafka failed. */
  public boolean isKafkaAway() {
    return kafkaAway;
  }

  /** True on one instance at a time, for work that only one should do. */
  public boolean isFirstInstance() {
    return topology().filter(running -> running.owns(0)).isPresent();
  }

  /** The jobs by their current names. The methods below go by those that they were sent under. */
  public JobCatalog catalog() {
    return catalog;
  }

  public Optional<JobStatus> status(String job) {
    return jobs.status(job);
  }

  /** When the job last gained data here. A restored job's status has the older time of its run. */
  public Optional<Long> writtenMs(String job) {
    return jobs.progress(job).map(progress -> progress.counts().updatedMs());
  }

  /** Opening it throws {@link NoSuchJobException} if there is no such job by then. */
  public JobData job(String name) {
    return jobs.data(name);
  }

  /** Answers what another instance sent through {@link Peers#ask}. */
  public void answer(byte[] request, OutputStream reply) throws IOException {
    PeerRequest asked = PeerRequest.decode(request);
    PeerReply.write(asked, running().localFor(asked), reply);
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    keeper.interrupt();
    catchUp.close();
    Optional.ofNullable(runner).ifPresent(TopologyRunner::close);
    admin.close(Duration.ZERO);
  }

  private void startAndKeep() {
    try {
      TopicDescription fragments = onceKafkaAnswers(topics::run);
      InputTopics known = onceKafkaAnswers(() -> inputTopics(fragments));
      queues.complete(known);
      waitingFor = "the stores are being opened";
      TopologyRunner topology = newRunner(fragments, onceKafkaAnswers(topics::pathsTopicId));
      while (true) {
        runUntilRebuild(topology, known);
        if (failure.isDone()) {
          return;
        }
        waitingFor = "a store is being rebuilt from Kafka";
        onceKafkaAnswers(
            () -> {
              topology.stopToRebuild();
              return topology;
            });
      }
    } catch (InterruptedException e) {
      LOG.debug("closed", e);
    } catch (IOException | RuntimeException | Error e) {
      boolean ofSettings = e instanceof KafkaException && !(e instanceof StreamsException);
      failure.complete(
          missingPermission(e)
              .orElse(ofSettings ? settings.kafka().refusedBy((KafkaException) e) : e));
    }
  }

  private InputTopics inputTopics(TopicDescription fragments)
      throws InterruptedException, ExecutionException {
    InputTopics known =
        new InputTopics(admin, settings.kafka().topics(), fragments.partitions().size());
    if (!settings.ownBroker()) {
      known.tryTrimmingNothing();
    }
    return known;
  }

  private void runUntilRebuild(TopologyRunner topology, InputTopics known)
      throws IOException, InterruptedException {
    onceKafkaAnswers(
        () -> {
          topology.prepare();
          return topology;
        });
    // The topology at once publishes the jobs that look stalled, for which it needs the lag.
    tryMeasuringBacklog(known);
    topology.start(lag::now, cleaning::jobDeleted, this::explainAndFail);
    BooleanSupplier over = () -> failure.isDone() || topology.mustRebuild();
    while (!over.getAsBoolean()) {
      try {
        if (waitingFor == null) {
          keep(topology, known);
          topology.awaitDamage(KEEP_EVERY);
        } else {
          awaitStores(over, known);
        }
      } catch (OutOfMemoryError e) {
        // Most likely another thread's doing, which ends that thread and frees the memory.
        Thread.sleep(KEEP_EVERY.toMillis());
        LOG.warn("The heap was full; trying again", e);
      }
    }
  }

  /** For a few seconds, since intake needs the backlog also during a long rebuild. */
  private void awaitStores(BooleanSupplier over, InputTopics known) throws InterruptedException {
    boolean ended =
        waitUntil(
            () -> over.getAsBoolean() || whyNot(() -> running().partitions()).isEmpty(),
            KEEP_EVERY);
    if (!over.getAsBoolean()) {
      tryMeasuringBacklog(known);
      if (ended) {
        waitingFor = null;
      }
    }
  }

  private interface KafkaCall<T> {
    T call() throws IOException, InterruptedException, ExecutionException;
  }

  private static <T> T onceKafkaAnswers(KafkaCall<T> work)
      throws IOException, InterruptedException {
    while (true) {
      try {
        return work.call();
      } catch (ExecutionException e) {
        if (!(e.getCause() instanceof RetriableException)) {
          throw new KafkaException(e.getCause());
        }
        Thread.sleep(RETRY_EVERY.toMillis());
      }
    }
  }

  private synchronized TopologyRunner newRunner(
      TopicDescription fragments, OptionalLong pathsTopicId)
      throws IOException, InterruptedException {
    if (closed) {
      throw new InterruptedException();
    }
    TopologyRunner made = new TopologyRunner(admin, settings, fragments, pathsTopicId);
    runner = made;
    return made;
  }

  private void keep(TopologyRunner topology, InputTopics known) throws InterruptedException {
    try {
      topology.checkIn();
      measureBacklog(known);
      kafkaAway = false;
    } catch (ExecutionException e) {
      kafkaAway = true;
      LOG.warn("Kafka did not answer; trying again shortly: {}", String.valueOf(e.getCause()));
      return;
    }
    try {
      topics.checkPartitionCounts();
      if (System.nanoTime() - auditedNs > AUDIT_EVERY.toNanos()) {
        auditedNs = System.nanoTime();
        topics.checkSettings();
      }
      if (settings.ownBroker()) {
        cleaning.adjust();
      }
      known.trim(topology.running().map(RunningTopology::neededFrom).orElse(Map.of()));
    } catch (ExecutionException e) {
      LOG.warn(
          "The topics could not be checked and trimmed: {}",
          missingPermission(e).orElse(e).getMessage());
    }
  }

  private Optional<Throwable> missingPermission(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .takeWhile(cause -> !(cause instanceof BadInputException))
        .filter(AuthorizationException.class::isInstance)
        .findFirst()
        .map(
            refusal ->
                new BadInputException(
                    ("Kafka at %s refused this login (%s); for names that start with '%s' it needs"
                            + " Create, Read, Write, Delete and DescribeConfigs on topics, Read on"
                            + " groups and Write on transactional ids")
                        .formatted(
                            settings.kafka().bootstrap(),
                            refusal.getMessage(),
                            settings.kafka().topics().prefix()),
                    failure));
  }

  private void tryMeasuringBacklog(InputTopics known) throws InterruptedException {
    try {
      measureBacklog(known);
      kafkaAway = false;
    } catch (ExecutionException e) {
      kafkaAway = true;
      LOG.debug("Kafka did not answer", e);
    }
  }

  private void measureBacklog(InputTopics known) throws InterruptedException, ExecutionException {
    long nowMs = System.currentTimeMillis();
    Map<TopicPartition, Long> ends = known.ends();
    Map<TopicPartition, Long> merged = known.merged();
    backlog = InputTopics.countBetween(merged, ends);
    lag.measure(nowMs, ends, merged);
  }

  /** Kafka Streams reports added partitions as a failed assignment, which tells a user nothing. */
  private void explainAndFail(Throwable cause) {
    try {
      topics.checkPartitionCounts();
    } catch (BadInputException explanation) {
      failure.complete(explanation);
    } catch (ExecutionException | InterruptedException | RuntimeException e) {
      cause.addSuppressed(e);
    }
    failure.complete(missingPermission(cause).or(() -> unknownFormat(cause)).orElse(cause));
  }

  /** Kafka Streams wraps it in an exception that names only the processor. */
  private static Optional<Throwable> unknownFormat(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .filter(StoredFormat.UnknownFormatException.class::isInstance)
        .findFirst();
  }

  private List<JobSource> partitions() {
    String reason = waitingFor;
    if (reason != null) {
      throw new NotReadyException(reason);
    }
    return running().partitions();
  }

  private RunningTopology running() {
    return topology()
        .filter(unused -> !failure.isDone())
        .orElseThrow(() -> new NotReadyException("the merger is not running"));
  }

  private Optional<RunningTopology> topology() {
    return Optional.ofNullable(runner).flatMap(TopologyRunner::running);
  }

  private static Optional<String> whyNot(Supplier<List<JobSource>> partitions) {
    try {
      partitions.get().forEach(partition -> partition.progress(JobWriter.NO_JOB));
      return Optional.empty();
    } catch (NotReadyException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  private static boolean waitUntil(BooleanSupplier condition, Duration timeout)
      throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    do {
      if (condition.getAsBoolean()) {
        return true;
      }
      Thread.sleep(RETRY_EVERY.toMillis() / 2);
    } while (System.nanoTime() - deadline < 0);
    return false;
  }
}
