package io.rankgrove.server;

import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;
import java.util.Map;
import java.util.Optional;

/**
 * What a user has said about Kafka.
 *
 * @param bootstrap the brokers; empty for the embedded one, or those of the server
 * @param topics empty unless the user has named a prefix
 */
public record KafkaCluster(
    Optional<String> bootstrap, Map<String, String> properties, Optional<Topics> topics) {
  public static final String BOOTSTRAP = "bootstrap.servers";

  static final KafkaCluster EMBEDDED =
      new KafkaCluster(Optional.empty(), Map.of(), Optional.empty());

  /** The settings for these brokers, with the given topics unless the user has named others. */
  public KafkaSettings settings(String brokers, Topics byDefault) {
    return KafkaSettings.of(brokers)
        .withProperties(properties)
        .withProperties(Map.of(BOOTSTRAP, brokers))
        .withTopics(topics.orElse(byDefault));
  }
}
