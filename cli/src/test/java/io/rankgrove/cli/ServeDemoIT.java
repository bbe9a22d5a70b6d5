package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeDemoIT {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @Test
  void showsWhatWasPlantedAndLeavesNothingBehind(@TempDir Path temporary) throws IOException {
    ProcessBuilder command =
        ChildProcess.command(
            List.of("-Djava.io.tmpdir=" + temporary),
            (Object[]) "serve --demo --port 0 --kafka-port 0".split(" ", -1));
    command.directory(temporary.toFile());
    try (ServeProcess serve = ServeProcess.whenReady(new ChildProcess(command))) {
      serve.process().awaitMessage("demo-live keeps running");
      await()
          .atMost(PATIENCE)
          .untilAsserted(
              () ->
                  assertThat(serve.rankgrove("jobs").out())
                      .containsPattern("(?s)(demo-\\S+ +complete.*){7}")
                      .containsPattern("demo-live +running +48/48"));

      assertThat(output(serve, "model job:demo-scale-* --at p=4096 --top 1"))
          .containsPattern("\\* p\\^2 .* build_owner_map");
      assertThat(output(serve, "diff job:demo-before job:demo-after --top 3"))
          .containsSubsequence("hllc_flux", "smooth", "new", "check_positivity");
      assertThat(output(serve, "timeline job:demo-live --rows 1"))
          .containsSubsequence("\ncompute\n", "\nmpi\n");
      await()
          .atMost(PATIENCE)
          .until(() -> output(serve, "ranks job:demo-live").contains("slow: rank 21 on node3"));
      assertThat(serve.process().terminate().err()).doesNotContain("Exception");
    }
    assertThat(temporary).isEmptyDirectory();
  }

  private static String output(ServeProcess serve, String words) {
    return serve.rankgrove((Object[]) words.split(" ", -1)).succeeded().out();
  }
}
