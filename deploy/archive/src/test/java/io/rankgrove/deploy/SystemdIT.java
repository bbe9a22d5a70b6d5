package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SystemdIT {
  @TempDir Path directory;

  @Test
  void servesWithTheTokenOfItsFileAndAStopCountsAsSuccess() throws IOException {
    Client client = new Client(Loopback.freePort(), "unit secret");
    try (ChildProcess service = start(client.port(), client.token() + "\n")) {
      service.awaitOutput("is ready");
      client.sendExample();
      client.assertHasExample();
      client.assertOthersAreRefused();

      Run stopped = service.terminate();
      assertThat(stopped.err()).contains("Stopped.");
      assertThat(words("SuccessExitStatus")).contains(String.valueOf(stopped.exitCode()));
    }
    assertThat(directory.resolve("state/broker")).isNotEmptyDirectory();
  }

  @Test
  void anEmptyTokenFileIsNamedAndNotTriedAgain() throws IOException {
    try (ChildProcess service = start(Loopback.freePort(), "")) {
      Run refused = service.awaitExit();
      assertThat(refused.err()).contains("the token must be");
      assertThat(words("RestartPreventExitStatus")).contains(String.valueOf(refused.exitCode()));
    }
  }

  private ChildProcess start(int port, String token) throws IOException {
    String credential = words("LoadCredential").get(0).split(":", 2)[0];
    Files.writeString(directory.resolve(credential), token);
    Loopback loopback =
        new Loopback()
            .with("/opt/rankgrove", Installation.HOME)
            .with("${CREDENTIALS_DIRECTORY}", directory)
            .with("/var/lib/" + words("StateDirectory").get(0), directory.resolve("state"))
            .with("/var/cache/" + words("CacheDirectory").get(0), Installation.CACHE)
            .with("7480", port)
            .with("9092", Loopback.freePort());
    Map<String, String> environment = new HashMap<>();
    for (String assignment : words("Environment")) {
      String[] sides = assignment.split("=", 2);
      environment.put(sides[0], sides[1]);
    }
    return new ChildProcess(
        Installation.command(loopback.apply(environment), loopback.apply(words("ExecStart"))));
  }

  /** The words of every line with this setting. */
  private static List<String> words(String setting) throws IOException {
    return Files.readAllLines(Installation.HOME.resolve("deploy/rankgrove.service")).stream()
        .filter(line -> line.startsWith(setting + "="))
        .flatMap(line -> Stream.of(line.substring(setting.length() + 1).split(" +")))
        .toList();
  }
}
