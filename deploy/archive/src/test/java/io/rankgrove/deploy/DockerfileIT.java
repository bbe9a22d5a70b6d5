package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumingThat;

import io.rankgrove.cli.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DockerfileIT {
  @Test
  void servesWithATokenIsHealthyOnlyWhileItDoesAndStopsOnSigterm(@TempDir Path directory)
      throws IOException {
    Client client = new Client(Loopback.freePort(), "container secret");
    Image image =
        new Image(
            directory,
            new Loopback().with("7480", client.port()).with("9092", Loopback.freePort()));
    boolean hasCurl =
        Installation.run(new ProcessBuilder("sh", "-c", "command -v curl")).exitCode() == 0;

    try (ChildProcess container =
        image.start(Map.of("RANKGROVE_TOKEN", client.token()), image.list("CMD"))) {
      container.awaitOutput("is ready");
      assumingThat(hasCurl, () -> image.checkHealth().succeeded());
      client.sendExample();
      client.assertHasExample();
      client.assertOthersAreRefused();

      assertThat(container.terminate().err()).contains("Stopped.");
    }
    assertThat(image.checkHealth().exitCode()).isEqualTo(1);
    assertThat(directory.resolve("volume/broker")).isNotEmptyDirectory();
  }
}
