package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.Run;
import java.util.Map;

/** A user of a deployed server, who sends it an example and expects what the file itself shows. */
record Client(int port, String token) {
  void sendExample() {
    rankgrove("ingest", "--job", "example", Installation.PROFILE).succeeded();
  }

  void assertHasExample() {
    assertThat(rankgrove("show", "job:example", "--format", "csv").succeeded().out())
        .contains("kernel")
        .isEqualTo(Run.rankgrove("show", Installation.PROFILE, "--format", "csv").out());
  }

  void assertOthersAreRefused() {
    Run stranger = new Client(port, "another token").rankgrove("jobs");
    assertThat(stranger.exitCode()).isNotZero();
    assertThat(stranger.err()).contains("token");
  }

  private Run rankgrove(Object... arguments) {
    return Run.rankgrove(
        Map.of("RANKGROVE_SERVER", Loopback.HOST + ":" + port, "RANKGROVE_TOKEN", token),
        new byte[0],
        arguments);
  }
}
