package io.rankgrove.broker;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import kafka.network.SocketServer;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.Server;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.LoggerFactory;

/**
 * A controller and a broker. {@link KafkaRaftServer} would do, but has no way to give the broker
 * {@link PatientMetadata} or {@link GuardedSockets}.
 */
final class KafkaNode implements AutoCloseable {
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
            new StandardFaultHandlerFactory(),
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
          public void socketServer_$eq(SocketServer plain) {
            super.socketServer_$eq(GuardedSockets.replacing(plain, guard));
          }
        };
  }

  static KafkaNode start(KafkaConfig config, ConnectionGuard guard) {
    KafkaNode node = new KafkaNode(config, guard);
    try {
      node.controller.startup();
      node.broker.startup();
      return node;
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /** The broker needs the controller to stop cleanly. */
  @Override
  public void close() {
    broker.shutdown();
    controller.shutdown();
  }
}
