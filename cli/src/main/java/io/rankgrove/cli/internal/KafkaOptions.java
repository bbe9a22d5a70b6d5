package io.rankgrove.cli.internal;

import io.rankgrove.model.BadInputException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The mixin of commands that can talk to Kafka: {@code --bootstrap}, or else {@code --server}. */
public final class KafkaOptions {
  @Mixin private ServerOption server;

  @Option(
      names = "--bootstrap",
      paramLabel = "HOSTS",
      description = "Talk straight to these Kafka brokers, not to the server.")
  private @Nullable String bootstrap;

  /** The brokers, if the command line names them. */
  public Optional<String> bootstrap() {
    if (bootstrap != null && server.isGiven()) {
      throw new BadInputException(
          "--server and --bootstrap are two ways to the same place; give one of them");
    }
    return Optional.ofNullable(bootstrap);
  }

  public JobsClient server(Terminal terminal) {
    return new JobsClient(server.client(terminal));
  }
}
