package io.rankgrove.broker;

import java.util.Optional;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.metadata.KRaftMetadataCache;
import org.apache.kafka.server.common.KRaftVersion;

/**
 * Makes the transaction coordinator wait for a partition that has no leader, as happens after a
 * crash. Kafka 4.4.0 takes it for deleted (KAFKA-20734) and ends a transaction without marking it
 * there, which holds up the partition's readers for good.
 */
final class PatientMetadata extends KRaftMetadataCache {
  PatientMetadata() {
    // The version of a static quorum.
    super(BrokerSettings.NODE_ID, () -> KRaftVersion.KRAFT_VERSION_0);
  }

  @Override
  public Optional<Node> getPartitionLeaderEndpoint(
      String topic, int partition, ListenerName listener) {
    return super.getPartitionLeaderEndpoint(topic, partition, listener)
        .or(() -> getLeaderAndIsr(topic, partition).map(exists -> Node.noNode()));
  }
}
