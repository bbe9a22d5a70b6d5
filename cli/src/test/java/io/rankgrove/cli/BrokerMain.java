package io.rankgrove.cli;

import io.rankgrove.broker.EmbeddedBroker;
import io.rankgrove.cli.internal.Logging;
import java.io.IOException;
import java.nio.file.Path;

/**
 * A broker in a process of its own, which runs until it is killed. Takes a directory and a port.
 */
public final class BrokerMain {
  static final String READY = "The broker is ready.";

  private BrokerMain() {}

  public static void main(String[] arguments) throws IOException {
    Path directory = Path.of(arguments[0]);
    Logging.silence();
    Logging.toFilesIn(directory.resolve("logs"));
    try (EmbeddedBroker broker =
        EmbeddedBroker.start(directory.resolve("topics"), Integer.parseInt(arguments[1]))) {
      System.out.println(READY);
      // The input ends with the test's process, so the broker cannot outlive it.
      System.in.readAllBytes();
    }
  }
}
