package io.rankgrove.broker;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import kafka.network.SocketServer;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.Server;
import kafka.server.SharedServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.controller.QuorumController;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.apache.kafka.storage.internals.log.LogDirFailureChannel;
import org.slf4j.LoggerFactory;

/**
 * A controller and a broker. {@link KafkaRaftServer} would do, but has no way to give the broker
 * {@link PatientMetadata}, {@link GuardedSockets} or {@link FatalFaults}.
 */
final class KafkaNode implements AutoCloseable {
  private final FatalFaults faults = new FatalFaults();
  private final ControllerServer controller;
  private final BrokerServer broker;

  private KafkaNode(KafkaConfig config, ConnectionGuard guard) {
    var stored = KafkaRaftServer.initializeLogDirs(config, LoggerFactory.getLogger(getClass()), "");
    SharedServer shared =
        new SharedServer(
            config,
            stored._1(),
            Time.SYSTEM,
            Server.initializeMetrics(config, Time.SYSTEM, stored._1().clusterId().orElseThrow()),
            CompletableFuture.completedFuture(
                QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
            List.of(),
            faults,
            ServerSocketFactory.INSTANCE);
    controller =
        new ControllerServer(shared, KafkaRaftServer.configSchema(), stored._2()) {
          @Override
          public void socketServer_$eq(SocketServer plain) {
            super.socketServer_$eq(GuardedSockets.replacing(plain, guard));
          }
        };
    broker =
        new BrokerServer(shared) {
          /** The setter of a Scala field, which the broker calls as it starts. */
          @Override
          public void metadataCache_$eq(KRaftMetadataCache replaced) {
            super.metadataCache_$eq(new PatientMetadata());
          }

          @Override
          public void logDirFailureChannel_$eq(LogDirFailureChannel halting) {
            super.logDirFailureChannel_$eq(faults.directoryFailures());
          }

          @Override
          public void socketServer_$eq(SocketServer plain) {
            super.socketServer_$eq(GuardedSockets.replacing(plain, guard));
          }
        };
  }

  /** Throws {@link CompletionException} with the reason if it cannot start. */
  static KafkaNode start(KafkaConfig config, ConnectionGuard guard) {
    UnsampledHistograms.install();
    KafkaNode node = new KafkaNode(config, guard);
    try {
      // After a fatal fault the start may wait for ever, so it has a thread of its own.
      CompletableFuture.anyOf(
              node.failure().thenCompose(CompletableFuture::failedFuture),
              CompletableFuture.runAsync(
                  node::startUp, work -> new Thread(work, "rankgrove-broker-start").start()))
          .join();
      return node;
    } catch (CompletionException e) {
      node.close();
      throw e;
    }
  }

  CompletableFuture<Throwable> failure() {
    return faults.first();
  }

  /** The broker needs the controller to stop cleanly, and a node that has failed cannot. */
  @Override
  public void close() {
    if (!failure().isDone()) {
      broker.shutdown();
      controller.shutdown();
    }
  }

  private void startUp() {
    controller.startup();
    FormerSession.end((QuorumController) controller.controller());
    broker.startup();
  }
}
