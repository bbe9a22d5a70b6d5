package io.rankgrove.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.BindException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/**
 * A real single-node KRaft broker. It syncs records to disk before it acknowledges them, and starts
 * again on the same directory after a crash, on any port.
 */
public final class EmbeddedBroker implements AutoCloseable {
  private final KafkaNode node;
  private final Listeners listeners;

  private EmbeddedBroker(KafkaNode node, Listeners listeners) {
    this.node = node;
    this.listeners = listeners;
  }

  /**
   * Starts a broker on the loopback interface and returns once it takes requests.
   *
   * @param dataDirectory made if it is absent; one broker at a time may use it
   * @param port for clients, or 0 for any free one
   * @throws BindException if the port cannot be had
   */
  public static EmbeddedBroker start(Path dataDirectory, int port) throws IOException {
    return start(dataDirectory, BrokerAccess.loopback(port));
  }

  /** Like {@link #start(Path, int)}, on any interface and with a login. */
  public static EmbeddedBroker start(Path dataDirectory, BrokerAccess access) throws IOException {
    Listeners listeners = Listeners.choose(access);
    Path directory = dataDirectory.toAbsolutePath();
    if (directory.toString().contains(",")) {
      throw new IOException("Kafka cannot keep its data under a path with a comma: " + directory);
    }
    Files.createDirectories(directory);
    if (!Files.exists(directory.resolve("meta.properties"))) {
      format(directory);
    }
    KafkaConfig config =
        KafkaConfig.fromProps(BrokerSettings.of(directory, listeners, access.token()), false);
    try {
      return new EmbeddedBroker(KafkaNode.start(config, access.guard()), listeners);
    } catch (RuntimeException e) {
      Throwable cause = e instanceof CompletionException ? requireNonNull(e.getCause()) : e;
      throw new IOException(
          "the broker cannot start on " + directory + ": " + cause.getMessage(), cause);
    }
  }

  /**
   * Completes with the cause if the broker cannot go on, as on a full disk. The process must then
   * end, and the next start recovers as after a crash.
   */
  public CompletableFuture<Throwable> failure() {
    return node.failure();
  }

  /** The address for a client's {@code bootstrap.servers}. */
  public String bootstrap() {
    return listeners.advertised();
  }

  /** The address for clients in this process, which works whatever is advertised. */
  public String localBootstrap() {
    return listeners.own();
  }

  /** Stops cleanly, so that the next start has nothing to recover. */
  @Override
  public void close() {
    node.close();
  }

  private static void format(Path directory) throws IOException {
    Formatter formatter =
        new Formatter()
            .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
            .setNodeId(BrokerSettings.NODE_ID)
            .setClusterId(Uuid.randomUuid().toString())
            .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
            .setControllerListenerName(BrokerSettings.CONTROLLER_LISTENER)
            .setMetadataLogDirectory(directory.toString())
            .addDirectory(directory.toString());
    try {
      formatter.run();
    } catch (Exception e) {
      throw new IOException("cannot prepare " + directory + " for Kafka: " + e.getMessage(), e);
    }
  }
}
