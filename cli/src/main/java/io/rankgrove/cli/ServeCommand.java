package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.LimitOptions;
import io.rankgrove.cli.internal.Logging;
import io.rankgrove.cli.internal.ServerOption;
import io.rankgrove.cli.internal.StopRequest;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.service.DataDirectory;
import io.rankgrove.cli.internal.service.Service;
import io.rankgrove.cli.internal.service.ServiceSettings;
import io.rankgrove.merge.internal.MergerSettings;
import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Run the merger and the HTTP API, with an embedded Kafka broker by default.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove serve",
      "  rankgrove serve --data /scratch/rankgrove --port 7481 --kafka-port 9093",
      "  rankgrove serve --bootstrap kafka1:9092,kafka2:9092"
    })
final class ServeCommand implements Subcommand {
  private static final int DEFAULT_KAFKA_PORT = 9092;
  private static final int MAX_PORT = 65_535;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where to keep everything (default: ${DEFAULT-VALUE}).")
  Path data = Path.of("rankgrove-data");

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The HTTP port; 0 for any free one (default: ${DEFAULT-VALUE}).")
  int port = ServerOption.DEFAULT_PORT;

  @Option(
      names = "--bind",
      paramLabel = "ADDR",
      description = "The address for HTTP (default: ${DEFAULT-VALUE}).")
  String bind = "127.0.0.1";

  @Option(
      names = "--kafka-port",
      paramLabel = "N",
      description =
          "The embedded broker's port; 0 for any free one (default: " + DEFAULT_KAFKA_PORT + ").")
  @Nullable Integer kafkaPort;

  @Option(
      names = "--bootstrap",
      paramLabel = "HOSTS",
      description = "Use this Kafka cluster instead of the embedded broker.")
  @Nullable String bootstrap;

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "Of the fragments topic, if it is new (default: ${DEFAULT-VALUE}).")
  int partitions = MergerSettings.DEFAULT_PARTITIONS;

  @Option(
      names = "--stall-after",
      paramLabel = "TIME",
      description = "The silence after which a job counts as stalled (default: 1m).")
  Duration stallAfter = MergerSettings.DEFAULT_STALL_AFTER;

  @Mixin LimitOptions limits;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    ServiceSettings settings = settings();
    try (StopRequest stop = StopRequest.listen();
        DataDirectory directory = DataDirectory.open(data)) {
      Path log = Logging.toFilesIn(directory.logs());
      try (Service service = Service.start(directory, settings)) {
        terminal.say("Starting the merger on " + directory.path() + "...");
        if (service.awaitReady(
            stop.made(), delay -> terminal.say("Still waiting: " + delay + "."))) {
          announce(service, log, terminal);
          if (!settings.http().getAddress().isLoopbackAddress()) {
            terminal.warn("anyone who can reach " + bind + " can read, send and delete jobs");
          }
          service.runUntil(stop.made());
        }
      }
      terminal.say("Stopped.");
    }
    return ExitCode.SUCCESS;
  }

  private void announce(Service service, Path log, Terminal terminal) throws IOException {
    terminal.println("Rankgrove is ready.");
    terminal.println("  HTTP   " + service.url());
    terminal.println("  Kafka  " + service.bootstrap() + (bootstrap == null ? " (embedded)" : ""));
    terminal.println("  Log    " + log);
    terminal.flush();
  }

  private ServiceSettings settings() {
    if (bootstrap != null && kafkaPort != null) {
      throw new BadInputException(
          "--kafka-port is for the embedded broker, which --bootstrap replaces; give one of them");
    }
    if (partitions < 1 || stallAfter.isZero()) {
      throw new BadInputException(
          (partitions < 1 ? "--partitions" : "--stall-after") + " must be above 0");
    }
    int brokerPort = checked("--kafka-port", kafkaPort == null ? DEFAULT_KAFKA_PORT : kafkaPort);
    if (bootstrap == null && port == brokerPort && port != 0) {
      throw new BadInputException(
          "--port and --kafka-port are both " + port + "; they must differ");
    }
    InetSocketAddress http = new InetSocketAddress(bind, checked("--port", port));
    if (http.isUnresolved()) {
      throw new BadInputException("--bind " + bind + " is no known host name or address");
    }
    return new ServiceSettings(
        http, brokerPort, bootstrap, limits.limits(), stallAfter, partitions);
  }

  private static int checked(String option, int port) {
    if (port < 0 || port > MAX_PORT) {
      throw new BadInputException(
          option + " " + port + " is no port; they run from 0 to " + MAX_PORT);
    }
    return port;
  }
}
