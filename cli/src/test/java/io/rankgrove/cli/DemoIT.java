package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  @Test
  void printsBothMergedTreesWithoutLogNoiseAndLeavesNothingBehind(@TempDir Path temporary)
      throws IOException {
    try (ChildProcess demo =
        new ChildProcess(ChildProcess.command(List.of("-Djava.io.tmpdir=" + temporary), "demo"))) {
      Run run = demo.awaitExit().succeeded();

      assertThat(run.out())
          .containsSubsequence(
              "show job:timemory", "main", "show job:heat", "solve", "sweep", "relax rows")
          .contains("  it waits ")
          .containsPattern("heat@\\S+ +complete +4/4");
      assertThat(run.err()).doesNotContain("org.apache", "SLF4J", "WARN", "warning");
    }
    assertThat(temporary).isEmptyDirectory();
  }
}
