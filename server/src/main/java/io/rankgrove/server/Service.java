package io.rankgrove.server;

import static java.util.Objects.requireNonNull;

import io.rankgrove.broker.EmbeddedBroker;
import io.rankgrove.client.Publisher;
import io.rankgrove.client.UnreachableException;
import io.rankgrove.client.internal.KafkaLogins;
import io.rankgrove.client.internal.local.LocalMachine;
import io.rankgrove.client.internal.local.SocketTable;
import io.rankgrove.merge.internal.Merger;
import io.rankgrove.merge.internal.MergerSettings;
import io.rankgrove.merge.internal.Peers;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;
import io.rankgrove.server.access.Tokens;
import io.rankgrove.server.alerts.AlertSettings;
import io.rankgrove.server.alerts.Alerting;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.backend.ServerMetrics;
import io.rankgrove.server.http.ApiServer;
import io.rankgrove.server.http.HttpPeers;
import io.rankgrove.server.pressure.Admission;
import io.rankgrove.server.pressure.Disk;
import io.rankgrove.server.pressure.PacedIntake;
import io.rankgrove.server.pressure.SpillSpace;
import io.rankgrove.views.option.Durations;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;

/**
 * The whole pipeline in this process: a broker unless there is one outside, merger and HTTP API.
 */
public final class Service implements AutoCloseable {
  private static final Duration READY_PATIENCE = Duration.ofMinutes(2);
  private static final Duration SLOW_START = Duration.ofSeconds(5);
  private static final Duration READY_POLL = Duration.ofMillis(200);

  private final DataDirectory directory;
  private final ServiceSettings settings;
  private final Network network;
  private final Pipeline pipeline = new Pipeline();
  private @Nullable EmbeddedBroker broker;
  private @Nullable ApiServer api;
  private @Nullable ServerMetrics metrics;
  private @Nullable Expiry expiry;

  private Service(DataDirectory directory, ServiceSettings settings, Network network) {
    this.directory = directory;
    this.network = network;
    this.settings = settings;
  }

  /** Starts with the embedded broker on free ports, and returns once queries are answered. */
  public static Service startOnFreePorts(Path data) throws IOException, InterruptedException {
    return startOnFreePorts(data, MergePolicy.DEFAULT);
  }

  public static Service startOnFreePorts(Path data, MergePolicy merging)
      throws IOException, InterruptedException {
    Service service =
        start(
            DataDirectory.open(data),
            new ServiceSettings(
                Network.onFreePorts(),
                KafkaCluster.EMBEDDED,
                merging,
                Limits.DEFAULT,
                AlertSettings.DEFAULT));
    try {
      Executor late =
          CompletableFuture.delayedExecutor(READY_PATIENCE.toSeconds(), TimeUnit.SECONDS);
      if (!service.awaitReady(CompletableFuture.runAsync(() -> {}, late), delay -> {})) {
        throw new OperationFailedException(
            "the merger was not ready after " + Durations.describe(READY_PATIENCE));
      }
      return service;
    } catch (InterruptedException | RuntimeException e) {
      service.close();
      throw e;
    }
  }

  /** Starts to listen, and takes over the directory. {@link #awaitReady} starts the merger. */
  public static Service start(DataDirectory directory, ServiceSettings settings)
      throws IOException {
    Service service = null;
    try {
      service =
          new Service(
              directory, settings, settings.network().closedToStrangers(LocalMachine.current()));
      service.startParts();
      return service;
    } catch (IOException | RuntimeException e) {
      if (service == null) {
        directory.close();
      } else {
        service.close();
      }
      FullDisk.throwIfCauseOf(e, directory.path());
      throw e;
    }
  }

  /**
   * Waits until queries are answered, or returns false when the caller gives up.
   *
   * @param delays hears what a slow start is waiting for, each reason once
   */
  public boolean awaitReady(Future<?> givenUp, Consumer<String> delays)
      throws InterruptedException {
    long slowFromNs = System.nanoTime() + SLOW_START.toNanos();
    Set<String> told = new HashSet<>();
    while (!givenUp.isDone()) {
      if (pipeline.isStarted() || tryStartingMerger()) {
        throwIfFailed();
        if (merger().awaitReady(READY_POLL)) {
          return true;
        }
      }
      if (System.nanoTime() - slowFromNs > 0) {
        pipeline.whyNotReady().filter(told::add).ifPresent(delays);
      }
    }
    return false;
  }

  /** Waits until the caller wants to stop. Throws if the merger or the broker fails before. */
  public void runUntil(CompletableFuture<?> stop) {
    CompletableFuture.anyOf(stop, failure()).join();
    throwIfFailed();
  }

  /** Completes when the merger or the broker fails. */
  public CompletableFuture<?> failure() {
    return CompletableFuture.anyOf(merger().failure(), brokerFailure());
  }

  /** The address of the HTTP API, as clients should give it. */
  public String url() {
    return network.http().scheme() + "://" + advertisedAddress();
  }

  public String describeAccess() {
    return network.describeAccess();
  }

  public String bootstrap() {
    return pipeline.kafka().bootstrap();
  }

  /** A way into this service's fragments topic, logged in like the merger. The caller closes it. */
  public Publisher newPublisher() {
    return Publisher.connect(pipeline.withTopics());
  }

  public Merger merger() {
    return pipeline.merger();
  }

  /** Stops the parts in the order in which data flows out of them, and frees the directory. */
  @Override
  public void close() throws IOException {
    try (DataDirectory last = directory;
        EmbeddedBroker third = broker;
        // Without its broker the merger would only wait for time-outs.
        Pipeline second = brokerFailure().isDone() ? null : pipeline;
        Expiry first = expiry) {
      if (api != null) {
        api.close();
      }
    }
  }

  private void startParts() throws IOException {
    // Each takes seconds, most of it to load classes, so they start side by side.
    CompletableFuture<ApiServer> startingApi = CompletableFuture.supplyAsync(this::startApi);
    try {
      if (settings.cluster().bootstrap().isEmpty()) {
        startBroker();
      }
    } finally {
      api = startingApi.join();
    }
  }

  /** Returns false if Kafka has to be asked how to log in, and does not answer. */
  private boolean tryStartingMerger() throws InterruptedException {
    KafkaSettings kafka;
    try {
      kafka = kafka();
    } catch (UnreachableException e) {
      if (!(e.getCause() instanceof RetriableException)) {
        throw e;
      }
      pipeline.waitFor(String.valueOf(e.getMessage()));
      return false;
    }
    Peers peers = new HttpPeers(advertisedAddress(), network.http());
    MergePolicy policy = settings.merging();
    Alerting alerting =
        new Alerting(
            settings.alerts(), pipeline.watched(), pipeline::withTopics, requireNonNull(metrics));
    pipeline.start(
        new MergerSettings(
            kafka,
            directory.state(),
            settings.limits(),
            policy.stallAfter(),
            policy.history(),
            policy.publishesPaths(),
            policy.checkpointWithin(),
            policy.partitions(),
            policy.sharedOptions(settings.limits()),
            broker != null,
            peers,
            policy.standbys(),
            (long) policy.storeMib() << 20,
            metrics,
            alerting),
        broker == null ? kafka.bootstrap() : broker.bootstrap(),
        alerting);
    expiry = policy.expireAfter() == null ? null : new Expiry(pipeline, policy.expireAfter());
    return true;
  }

  private KafkaSettings kafka() throws InterruptedException {
    KafkaCluster cluster = settings.cluster();
    Tokens tokens = network.http().tokens();
    String token = tokens.full();
    if (broker == null) {
      // A generated token is for this machine only, which the offer minds by itself.
      return KafkaLogins.offer(
          cluster.settings(cluster.bootstrap().orElseThrow(), Topics.DEFAULT),
          tokens.generatedIn() == null ? token : null);
    }
    KafkaSettings kafka = cluster.settings(broker.localBootstrap(), Topics.DEFAULT);
    return token == null ? kafka : kafka.withToken(token);
  }

  private String advertisedAddress() {
    return network.advertisedAddress(requireNonNull(api).port());
  }

  private ApiServer startApi() {
    Admission admission =
        new Admission(Disk.ofData(directory.path()), pipeline::backlog, System::nanoTime);
    metrics = new ServerMetrics(pipeline::backlog, admission);
    try {
      return ApiServer.start(
          network.http(),
          new Backend(
              pipeline,
              new PacedIntake(pipeline, admission),
              SpillSpace.forBodiesOf(
                  settings.limits().get(Limit.UPLOAD_BYTES), Disk.ofTemporaryFiles()),
              settings.limits(),
              pipeline,
              metrics));
    } catch (BindException e) {
      throw new OperationFailedException(
          e.getMessage()
              + holderOf(network.http().address())
              + "; choose another with --port or --bind",
          e);
    }
  }

  private void startBroker() throws IOException {
    try {
      broker = EmbeddedBroker.start(directory.broker(), network.broker());
    } catch (BindException e) {
      throw new OperationFailedException(
          e.getMessage()
              + holderOf(network.broker().listen())
              + "; choose another port with --kafka-port, or use a running Kafka with --bootstrap",
          e);
    }
  }

  /** On a shared machine the usual ports are often another user's. */
  private static String holderOf(InetSocketAddress taken) {
    SocketTable sockets = LocalMachine.current().sockets();
    return sockets.uidsListeningOn(taken).stream()
        .findFirst()
        .map(
            uid ->
                uid == sockets.ownUid()
                    ? ", which a process of yours holds, perhaps another 'rankgrove serve'"
                    : ", which another user holds (uid %s); 'rankgrove serve --port 0 --kafka-port 0' takes free ports and prints the address to set RANKGROVE_SERVER to"
                        .formatted(uid))
        .orElse("");
  }

  private CompletableFuture<Throwable> brokerFailure() {
    return broker == null ? new CompletableFuture<>() : broker.failure();
  }

  private void throwIfFailed() {
    throwIfFailed("the embedded broker", brokerFailure());
    throwIfFailed("the merger", merger().failure());
  }

  private void throwIfFailed(String part, CompletableFuture<Throwable> outcome) {
    Throwable failure = outcome.getNow(null);
    if (failure != null) {
      FullDisk.throwIfCauseOf(failure, directory.path());
      throw new OperationFailedException(part + " stopped: " + failure.getMessage(), failure);
    }
  }
}
