package io.rankgrove.cli;

import static java.util.Objects.requireNonNull;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Logging;
import io.rankgrove.cli.internal.StopRequest;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.client.Publisher;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.server.Service;
import io.rankgrove.server.demo.HeatPlate;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description = "Run the whole pipeline in a temporary directory, print merged trees, and exit.",
    footerHeading = "%nExample:%n",
    footer = "  rankgrove demo")
final class DemoCommand implements Subcommand {
  private static final String EXAMPLE = "wall.json";

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    Logging.prepareForThreads();
    terminal.say(
        "Starting a Kafka broker, the merger and the HTTP API in a temporary directory...");
    try (StopRequest stop = StopRequest.listen();
        TemporaryDirectory directory = TemporaryDirectory.create("rankgrove-demo-");
        Service service = Service.startOnFreePorts(directory.path().resolve("data"))) {
      Tour tour = new Tour(terminal, service.url(), stop);
      tour.tell("1. Real timemory output of an MPI program with threads goes through Kafka.");
      tour.run("ingest", "--job", "timemory", copyExample(directory.path()).toString());
      tour.run("show", "job:timemory", "--collapse", "all");

      tour.tell(
          "2. A solver runs now, on %s ranks with %s workers each, and sends its trees as it goes. Rank %s has the most rows."
              .formatted(HeatPlate.RANKS, HeatPlate.WORKERS, HeatPlate.SLOW_RANK));
      try (Publisher publisher = Publisher.connect(service.bootstrap())) {
        HeatPlate.run("heat", publisher);
      }
      tour.run("jobs", "wait", "heat", "--timeout", "1m");
      tour.run("show", "job:heat", "--collapse", "all");
      tour.run("ranks", "job:heat", "--top", "4");
      tour.run("jobs");
      terminal.say("To keep such a server running for your own jobs: rankgrove serve");
    }
    return ExitCode.SUCCESS;
  }

  private static Path copyExample(Path directory) throws IOException {
    try (InputStream example = DemoCommand.class.getResourceAsStream(EXAMPLE)) {
      Path copy = directory.resolve(EXAMPLE);
      Files.copy(requireNonNull(example, EXAMPLE), copy);
      return copy;
    }
  }

  /** Shows and runs the very commands that a user would type, until the user has had enough. */
  private record Tour(Terminal terminal, String server, StopRequest stop) {
    void tell(String text) throws IOException {
      if (!stop.made().isDone()) {
        terminal.println("\n" + text);
        terminal.flush();
      }
    }

    void run(String... arguments) throws IOException {
      String typed = "rankgrove " + String.join(" ", arguments);
      tell("$ " + typed);
      String[] withServer =
          Stream.concat(Stream.of(arguments), Stream.of("--server", server)).toArray(String[]::new);
      if (!stop.made().isDone() && Main.run(terminal, withServer) != ExitCode.SUCCESS) {
        throw new OperationFailedException("the demo stopped at '" + typed + "'");
      }
    }
  }
}
