package io.rankgrove.schemas;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Internal;
import java.util.HashMap;
import java.util.Map;

/** How to reach an installation: its brokers, its topics and any Kafka properties. Immutable. */
public final class KafkaSettings {
  private static final String BOOTSTRAP = "bootstrap.servers";

  private final Map<String, String> properties;
  private final Topics topics;

  private KafkaSettings(Map<String, String> properties, Topics topics) {
    this.properties = Map.copyOf(properties);
    this.topics = topics;
  }

  /** Brokers as {@code HOST:PORT}, separated by commas. */
  public static KafkaSettings of(String bootstrap) {
    return new KafkaSettings(Map.of(BOOTSTRAP, bootstrap), Topics.DEFAULT);
  }

  /**
   * Adds properties of Kafka's clients or of Kafka Streams, such as those for TLS and SASL. One
   * that starts with {@code producer.}, {@code consumer.} or {@code admin.} is for that client
   * only.
   */
  public KafkaSettings withProperties(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(properties);
    all.putAll(more);
    return new KafkaSettings(all, topics);
  }

  /**
   * Logs in to the embedded broker of a server that has this token. Properties that are set already
   * stay as they are.
   */
  public KafkaSettings withToken(String token) {
    Map<String, String> all = new HashMap<>(properties);
    all.putIfAbsent("security.protocol", "SASL_PLAINTEXT");
    all.putIfAbsent("sasl.mechanism", "SCRAM-SHA-256");
    all.putIfAbsent(
        "sasl.jaas.config",
        "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"rankgrove\" password=\"%s\";"
            .formatted(token.replaceAll("[\\\\\"]", "\\\\$0")));
    return new KafkaSettings(all, topics);
  }

  public KafkaSettings withTopics(Topics others) {
    return new KafkaSettings(properties, others);
  }

  public String bootstrap() {
    return requireNonNull(properties.get(BOOTSTRAP));
  }

  public Topics topics() {
    return topics;
  }

  @Internal
  public Map<String, String> properties() {
    return properties;
  }

  /** The properties for a {@code producer}, {@code consumer} or {@code admin} client. */
  @Internal
  public Map<String, Object> propertiesFor(String client) {
    String own = client + '.';
    Map<String, Object> chosen = new HashMap<>(properties);
    properties.forEach(
        (name, value) -> {
          if (name.startsWith(own)) {
            chosen.put(name.substring(own.length()), value);
          }
        });
    return chosen;
  }

  /** The error for a user when a Kafka client cannot even be made from these settings. */
  @Internal
  public BadInputException refusedBy(RuntimeException failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    // By name, because this module does not depend on Kafka.
    String advice =
        cause.getClass().getSimpleName().contains("Authentication")
            ? "check the token, or the login in the Kafka settings"
            : "give brokers as HOST:PORT and check the Kafka settings";
    return new BadInputException(
        "cannot use Kafka at '" + bootstrap() + "': " + cause.getMessage() + "; " + advice,
        failure);
  }
}
