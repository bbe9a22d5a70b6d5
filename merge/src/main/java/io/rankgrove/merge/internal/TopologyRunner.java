package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.rocksdb.CheckedStore;
import io.rankgrove.merge.internal.rocksdb.DamagedStoreException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.merge.Backlog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the topology on stores that can be trusted, and stops it when one has to be rebuilt. One
 * thread drives it, and any may ask for the running topology or close it.
 */
final class TopologyRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TopologyRunner.class);
  private static final Duration LOOK_EVERY = Duration.ofMillis(250);

  private final MergerSettings settings;
  private final TopicDescription fragments;
  private final OptionalLong pathsTopicId;
  private final StreamsConfig config;
  private final GroupMembership membership;
  private final LocalStores stores;
  private volatile CompletableFuture<DamagedStoreException> damage = new CompletableFuture<>();
  private volatile @Nullable RunningTopology running;
  private Instant settledAt = Instant.now();
  private Set<TopicPartition> unbuildable = Set.of();
  private boolean closed;

  TopologyRunner(
      Admin admin, MergerSettings settings, TopicDescription fragments, OptionalLong pathsTopicId)
      throws IOException {
    this.settings = settings;
    this.fragments = fragments;
    this.pathsTopicId = pathsTopicId;
    // State belongs to one cluster's topics, and one data directory may be pointed at another.
    Path state = settings.stateDirectory().resolve(fragments.topicId().toString());
    Properties properties = StreamsProperties.of(settings, state);
    CheckedStore.DamageListener listener = found -> damage.complete(found);
    properties.put(CheckedStore.DAMAGE_LISTENER, listener);
    config = new StreamsConfig(properties);
    membership = new GroupMembership(admin, settings, config);
    stores = new LocalStores(admin, settings.kafka().topics(), state);
  }

  /** Empty also from the moment at which a store is known to be damaged. */
  Optional<RunningTopology> running() {
    return Optional.ofNullable(running).filter(unused -> !damage.isDone());
  }

  /**
   * Throws {@link BadInputException} if other instances run with other options, or if a store would
   * be lost.
   */
  void prepare() throws IOException, InterruptedException, ExecutionException {
    membership.removeLeftovers();
    // Another that was killed stays in the group until its session ends.
    Instant goneBy = Instant.now().plus(StreamsProperties.sessionTimeout(config)).plusSeconds(1);
    for (var found = membership.disagreement();
        found.isPresent();
        found = membership.disagreement()) {
      if (Instant.now().isAfter(goneBy)) {
        throw found.get();
      }
      Thread.sleep(LOOK_EVERY.toMillis());
    }
    stores.deleteOutdated();
    unbuildable = stores.unbuildable();
  }

  /** Damage is not a failure: it shows in {@link #mustRebuild}. */
  synchronized void start(
      Supplier<Backlog> backlog, Runnable onDeletion, Consumer<Throwable> onFailure)
      throws InterruptedException {
    if (closed) {
      throw new InterruptedException();
    }
    CompletableFuture<DamagedStoreException> ofThisRun = new CompletableFuture<>();
    damage = ofThisRun;
    settledAt = Instant.now();
    Consumer<Throwable> unlessDamaged =
        failure -> {
          if (!ofThisRun.isDone()) {
            onFailure.accept(failure);
          }
        };
    RunningTopology started =
        new RunningTopology(
            settings,
            fragments,
            pathsTopicId,
            config,
            membership,
            new BuildCheck(unbuildable),
            ofThisRun::isDone,
            backlog,
            onDeletion,
            unlessDamaged);
    running = started;
    try {
      started.start();
    } catch (RuntimeException e) {
      unlessDamaged.accept(e);
    }
  }

  /** Called every few seconds, to note whether the stores follow their changelogs. */
  void checkIn() throws InterruptedException, ExecutionException {
    if (membership.checkOptions()
        && running().filter(RunningTopology::isSettled).isPresent()
        && !wasOutOfTouch()) {
      settledAt = Instant.now();
    }
  }

  boolean mustRebuild() {
    return damage.isDone() || wasOutOfTouch();
  }

  /** Waits for this long, or until a store is found damaged. */
  void awaitDamage(Duration timeout) throws InterruptedException {
    try {
      damage.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException none) {
      // The caller asks mustRebuild next.
    }
  }

  /** Stops the topology, and deletes the stores for which {@link #mustRebuild} holds. */
  void stopToRebuild() throws IOException, InterruptedException, ExecutionException {
    stop();
    if (wasOutOfTouch()) {
      stores.deleteAll();
      LOG.warn("Rebuilding all stores, which have not followed Kafka since {}", settledAt);
    } else {
      stores.deleteDamaged(damage.join());
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    stop();
  }

  private synchronized void stop() {
    RunningTopology topology = running;
    running = null;
    if (topology != null) {
      topology.close();
    }
  }

  /** By the wall clock, which goes on while a machine sleeps. The embedded broker sleeps too. */
  private boolean wasOutOfTouch() {
    return !settings.ownBroker() && settledAt.plus(LocalStores.TRUSTED_FOR).isBefore(Instant.now());
  }
}
