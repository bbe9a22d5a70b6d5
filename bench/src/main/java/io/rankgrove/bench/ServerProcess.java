package io.rankgrove.bench;

import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.ApiClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code serve} in a process of its own, on free ports and a temporary directory. */
final class ServerProcess implements AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(30);
  private static final Pattern READY =
      Pattern.compile(
          "HTTP +(?<url>\\S+:(?<port>\\d+))\\s+Kafka +(?<kafka>\\S+:(?<kafkaPort>\\d+))\\s");

  private final @Nullable Path launcher;
  private final TemporaryDirectory directory;
  private final Thread stopOnExit = new Thread(() -> handle().destroy());
  private final Matcher addresses;
  private volatile Process process;

  /**
   * Returns once the server is ready.
   *
   * @param launcher that of another installation, or null for this program
   */
  ServerProcess(@Nullable Path launcher) throws IOException, InterruptedException {
    this.launcher = launcher;
    directory = TemporaryDirectory.create("rankgrove-bench");
    try {
      process = command("0", "0").start();
    } catch (IOException e) {
      directory.close();
      throw e;
    }
    Runtime.getRuntime().addShutdownHook(stopOnExit);
    try {
      addresses = awaitReady();
    } catch (IOException | InterruptedException | RuntimeException e) {
      close();
      throw e;
    }
  }

  ApiClient api() {
    return new ApiClient(addresses.group("url"));
  }

  String bootstrap() {
    return addresses.group("kafka");
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  /**
   * As {@code kill -9} does. Returns the time from the kill until it is ready on the same ports.
   */
  Duration killAndRestart() throws IOException, InterruptedException {
    long killedNs = System.nanoTime();
    process.destroyForcibly().waitFor();
    process = command(addresses.group("port"), addresses.group("kafkaPort")).start();
    awaitReady();
    return Duration.ofNanos(System.nanoTime() - killedNs);
  }

  @Override
  public void close() throws IOException {
    Runtime.getRuntime().removeShutdownHook(stopOnExit);
    process.destroyForcibly().onExit().join();
    directory.close();
  }

  private ProcessBuilder command(String port, String kafkaPort) {
    String[] arguments = {
      "serve",
      "--port=" + port,
      "--kafka-port=" + kafkaPort,
      "--data=" + directory.path().resolve("data")
    };
    return launcher == null
        ? Processes.of(ownJavaOptions(), log(), arguments)
        : Processes.of(launcher, log(), arguments);
  }

  /** The launcher's, less the class data archive, which fits only this command. */
  private static List<String> ownJavaOptions() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("-X") && !option.contains("Shar"))
        .toList();
  }

  private Matcher awaitReady() throws IOException, InterruptedException {
    while (true) {
      Matcher ready = READY.matcher(Files.readString(log()));
      if (ready.find()) {
        return ready;
      }
      if (process.waitFor(POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new OperationFailedException("serve failed: " + Files.readString(log()).strip());
      }
    }
  }

  private Path log() {
    return directory.path().resolve("serve.log");
  }
}
