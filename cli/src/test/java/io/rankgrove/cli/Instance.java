package io.rankgrove.cli;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Utils;

/** One {@code serve} of a {@link Cluster}, which keeps its directory and port through its lives. */
final class Instance implements AutoCloseable {
  /** Not the product's default, so the broker can tell whether the file reached the producer. */
  static final int TRANSACTION_TIMEOUT_MS = 7_000;

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final String name;
  private final Path data;
  private final Path properties;
  private final int port = Cluster.freePort();
  private final List<String> javaOptions;
  private ChildProcess process;
  private long replayed;

  Instance(String name, Path directory, String bootstrap, List<String> javaOptions)
      throws IOException {
    this.javaOptions = javaOptions;
    this.name = name;
    data = directory.resolve(name);
    properties =
        Files.write(
            directory.resolve(name + ".properties"),
            List.of(
                "bootstrap.servers=" + bootstrap,
                "client.id=" + name,
                "session.timeout.ms=6000",
                "producer.transaction.timeout.ms=" + TRANSACTION_TIMEOUT_MS,
                // An instance without state gets partitions at once, not after a minute's warm-up.
                "acceptable.recovery.lag=" + Long.MAX_VALUE / 2));
  }

  /** Returns before it is ready. */
  void start(int standbys, Object... options) throws IOException {
    replayed = 0;
    List<Object> arguments = new ArrayList<>(List.of("serve", "--data", data, "--port", port));
    arguments.addAll(List.of("--kafka-config", properties, "--standbys", standbys));
    arguments.addAll(List.of(options));
    process = new ChildProcess(ChildProcess.command(javaOptions, arguments.toArray()));
  }

  ServeProcess ready() {
    return ServeProcess.whenReady(process);
  }

  ChildProcess process() {
    return process;
  }

  Path state() {
    return data.resolve("state");
  }

  void deleteState() throws IOException {
    Utils.delete(state().toFile());
  }

  HttpResponse<String> get(String target) throws IOException, InterruptedException {
    return send(request(target));
  }

  HttpResponse<String> post(String target, byte[] body) throws IOException, InterruptedException {
    return send(request(target).POST(HttpRequest.BodyPublishers.ofByteArray(body)));
  }

  /** The fragments that it has merged in this life, by its own metrics. */
  double applied() throws IOException, InterruptedException {
    return ServeProcess.metricIn(get("/metrics").body(), "rankgrove_fragments_applied_total");
  }

  /** The fragments that it has read back since it was last asked, or since its start. */
  long newlyReplayed() throws IOException, InterruptedException {
    long before = replayed;
    replayed = (long) ServeProcess.metricIn(get("/metrics").body(), ServeProcess.REPLAYED);
    return replayed - before;
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
    }
  }

  @Override
  public String toString() {
    return name;
  }

  private HttpRequest.Builder request(String target) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + target))
        .timeout(Duration.ofSeconds(30));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
