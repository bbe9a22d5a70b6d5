package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.model.BadInputException;
import io.rankgrove.schemas.Topics;
import io.rankgrove.server.KafkaCluster;
import io.rankgrove.server.access.TextFiles;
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
    return Optional.ofNullable(
        bootstrap != null ? bootstrap : properties().get(KafkaCluster.BOOTSTRAP));
  }

  public KafkaCluster cluster() {
    return new KafkaCluster(
        bootstrap(), properties(), Optional.ofNullable(prefix).map(Topics::new));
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
