package io.rankgrove.cli.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin that says which Kafka to use and how. */
@FromEnvironment
public final class ClusterOptions {
  private static final String BOOTSTRAP = "bootstrap.servers";

  @Option(
      names = "--bootstrap",
      paramLabel = "HOSTS",
      description = "Use these Kafka brokers, as HOST:PORT with commas between.")
  private @Nullable String bootstrap;

  @Option(
      names = "--kafka-config",
      paramLabel = "FILE",
      description = "Properties for Kafka's clients and Kafka Streams: TLS, SASL, replication.")
  private @Nullable Path file;

  @Option(
      names = "--topic-prefix",
      paramLabel = "NAME",
      description = "What the topics' names start with (default: rankgrove).")
  private @Nullable String prefix;

  /** Kept, because the file may be a pipe. */
  private @Nullable Map<String, String> properties;

  /** The brokers, if the option or else the file names them. */
  public Optional<String> bootstrap() {
    return Optional.ofNullable(bootstrap != null ? bootstrap : properties().get(BOOTSTRAP));
  }

  /** The settings for these brokers, with the given topics unless the user has named others. */
  public KafkaSettings settings(String brokers, Topics topics) {
    return KafkaSettings.of(brokers)
        .withProperties(properties())
        .withProperties(Map.of(BOOTSTRAP, brokers))
        .withTopics(prefix == null ? topics : new Topics(prefix));
  }

  private Map<String, String> properties() {
    if (properties == null) {
      properties = file == null ? Map.of() : read(file);
    }
    return properties;
  }

  private static Map<String, String> read(Path file) {
    String text = TextFiles.read("--kafka-config", file);
    Properties read = new Properties();
    try {
      read.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      throw new BadInputException(
          "--kafka-config %s is no properties file (%s); write a backslash twice"
              .formatted(file, e.getMessage()),
          e);
    }
    // Kafka's names are in lower case, and it ignores those that it does not know.
    Map<String, String> byName = new HashMap<>();
    read.stringPropertyNames()
        .forEach(name -> byName.put(name.toLowerCase(Locale.ROOT), read.getProperty(name).strip()));
    return byName;
  }
}
