package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.cli.internal.Logging;
import io.rankgrove.cli.internal.StopRequest;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.AlertOptions;
import io.rankgrove.cli.internal.options.ClusterOptions;
import io.rankgrove.cli.internal.options.LimitOptions;
import io.rankgrove.cli.internal.options.MergerOptions;
import io.rankgrove.cli.internal.options.NetworkOptions;
import io.rankgrove.cli.internal.options.TypedOptions;
import io.rankgrove.client.Publisher;
import io.rankgrove.model.BadInputException;
import io.rankgrove.server.DataDirectory;
import io.rankgrove.server.Service;
import io.rankgrove.server.ServiceSettings;
import io.rankgrove.server.demo.DemoJobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description =
        "Run the merger and the HTTP API, with an embedded Kafka broker unless --bootstrap names a cluster.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading =
        "%nEach option has a variable too: RANKGROVE_KAFKA_PORT for --kafka-port.%n%nExamples:%n",
    footer = {
      "  rankgrove serve",
      "  rankgrove serve --demo",
      "  rankgrove serve --data /scratch/rankgrove --port 7481 --kafka-port 9093",
      "  rankgrove serve --bind 0.0.0.0 --token-file ~/.rankgrove-token --expire-after 7d",
      "  rankgrove serve --bootstrap kafka1:9092,kafka2:9092 --kafka-config client.properties"
    })
@FromEnvironment
final class ServeCommand implements Subcommand {
  @Spec CommandSpec command;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where to keep everything (default: ${DEFAULT-VALUE}).")
  Path data = Path.of("rankgrove-data");

  @Option(
      names = "--demo",
      description =
          "Fill the server with simulated jobs, one of which keeps running. Nothing is kept after it stops.")
  boolean demo;

  @Mixin NetworkOptions network;
  @Mixin ClusterOptions cluster;
  @Mixin MergerOptions merging;
  @Mixin AlertOptions alerts;

  @Mixin LimitOptions limits;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    Logging.prepareForThreads();
    boolean embedded = cluster.bootstrap().isEmpty();
    if (!embedded && TypedOptions.anyOf(command, "--kafka-port", "--kafka-advertise")) {
      throw new BadInputException(
          "--kafka-port and --kafka-advertise are for the embedded broker, which --bootstrap replaces; give one or the other");
    }
    if (demo && (!embedded || TypedOptions.anyOf(command, "--data"))) {
      throw new BadInputException(
          "--demo keeps its simulated jobs in a temporary directory, apart from real ones; leave out "
              + (embedded ? "--data" : "--bootstrap and RANKGROVE_BOOTSTRAP"));
    }
    ServiceSettings settings =
        new ServiceSettings(
            network.network(embedded),
            cluster.cluster(),
            merging.policy(),
            limits.limits(),
            alerts.settings(merging.policy().stallAfter()));
    if (settings.network().http().tls() == null) {
      TypedOptions.warnOfUnused(
          command, "without --tls-cert or --tls-keystore", terminal, "--tls-password", "--tls-ca");
    }
    try (StopRequest stop = StopRequest.listen();
        TemporaryDirectory scratch = demo ? TemporaryDirectory.create("rankgrove-demo-") : null;
        DataDirectory directory = DataDirectory.open(scratch != null ? scratch.path() : data)) {
      Path log = Logging.toFilesIn(directory.logs());
      try (Service service = Service.start(directory, settings)) {
        terminal.say("Starting the merger on " + directory.path() + "...");
        if (service.awaitReady(stop.made(), reason -> terminal.say("Still waiting: " + reason))) {
          int partitions = service.merger().partitionCount();
          if (partitions != merging.policy().partitions()) {
            TypedOptions.warnOfUnused(
                command, "on stored data, which keeps its " + partitions, terminal, "--partitions");
          }
          terminal.println("Rankgrove is ready.");
          terminal.println("  Page   " + service.url() + "/");
          terminal.println("  HTTP   " + service.url());
          terminal.println("  Kafka  " + service.bootstrap() + (embedded ? " (embedded)" : ""));
          terminal.println("  Access " + service.describeAccess());
          terminal.println("  Log    " + log);
          terminal.flush();
          if (demo) {
            runDemo(service, stop, terminal);
          }
          service.runUntil(stop.made());
        }
      }
      terminal.say("Stopped.");
    }
    return ExitCode.SUCCESS;
  }

  private static void runDemo(Service service, StopRequest stop, Terminal terminal) {
    try (Publisher publisher = service.newPublisher()) {
      DemoJobs jobs = DemoJobs.send(publisher);
      terminal.say(
          "The demo's jobs are simulated. %s keeps running, and its rank %s is slow."
              .formatted(DemoJobs.LIVE, DemoJobs.SLOW_RANK));
      jobs.runUntil(CompletableFuture.anyOf(stop.made(), service.failure()));
    }
  }
}
