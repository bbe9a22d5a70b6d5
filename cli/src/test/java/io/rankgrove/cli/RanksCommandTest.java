package io.rankgrove.cli;

import static io.rankgrove.cli.Run.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class RanksCommandTest {
  static final Path RUN =
      Path.of(System.getProperty("rankgrove.home"), "examples/timemory/ranks_threads");
  static final Path PER_THREAD = RUN.resolve("per_thread/wall.json");

  @Test
  void printsATableOfAFileWithoutAServer() {
    assertThat(rankgrove("ranks", PER_THREAD, "--top", 2).succeeded().out())
        .containsSubsequence(
            "wall_clock [sec] across 4 ranks",
            "slow: rank 3",
            "saving",
            "main > parallel\n",
            "(5 more paths");
  }

  @Test
  void oneGroupOfAllRanksHasTheValueThatTimemoryCollapsedThemTo() throws IOException {
    JsonNode grouped = row(PER_THREAD, "kernel", "--node-count", 1);
    JsonNode collapsed = row(RUN.resolve("collapsed/wall.json"), "kernel", "--scaling", "strong");

    assertThat(grouped.path("ranks").asInt()).isEqualTo(4);
    assertThat(grouped.path("max").asDouble())
        .isPositive()
        .isCloseTo(collapsed.path("sum").asDouble(), within(1e-12));
  }

  @Test
  void aFileWhoseRanksWereAddedUpDoesNotPassForARunOnOneRank() {
    Path collapsed = RUN.resolve("collapsed/wall.json");
    String warning = "the run had 4 ranks, but its profile has them added up into 1";

    assertThat(rankgrove("ranks", collapsed).succeeded().out()).contains(warning);
    assertThat(rankgrove("diff", PER_THREAD, collapsed).succeeded().out())
        .containsOnlyOnce(warning);
    assertThat(rankgrove("ranks", RUN.resolve("per_rank/wall.json")).succeeded().out())
        .doesNotContain("warning");
    assertThat(rankgrove("show", collapsed).succeeded().out()).doesNotContain("warning");
  }

  @Test
  void onlyWeakScalingCountsWorkersThatNeverRanThePath() throws IOException {
    assertThat(row(PER_THREAD, "finish", "--scaling", "weak").path("count").asInt()).isEqualTo(16);
    assertThat(row(PER_THREAD, "finish", "--scaling", "weak-threaded").path("count").asInt())
        .isEqualTo(4);
  }

  @Test
  void readsStandardInput() throws IOException {
    InputStream original = System.in;
    try (InputStream profile = Files.newInputStream(PER_THREAD)) {
      System.setIn(profile);
      assertThat(rankgrove("ranks", "-", "--hot-path").succeeded())
          .isEqualTo(rankgrove("ranks", PER_THREAD, "--hot-path"));
    } finally {
      System.setIn(original);
    }
  }

  @Test
  void aWrongOptionIsRefusedBeforeAnythingIsRead() {
    assertThat(rankgrove("ranks", "absent.json", "--sort", "worst").failedWith(2))
        .contains("--sort needs", "imbalance");
    assertThat(rankgrove("ranks", "absent.json", "--stale-after", "soon").failedWith(2))
        .contains("length of time");
  }

  private static JsonNode row(Path file, String path, String option, Object value)
      throws IOException {
    Run run = rankgrove("ranks", file, "--path", path, "--format", "json", option, value);
    return new ObjectMapper().readTree(run.succeeded().out()).at("/rows/0");
  }
}
