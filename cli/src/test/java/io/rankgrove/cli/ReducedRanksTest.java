package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.testing.Cali;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Profiles whose ranks the profiler has already reduced to a minimum, a mean and a maximum. */
class ReducedRanksTest {
  @TempDir Path directory;

  @Test
  void shouldShowTheProfilersOwnStatisticsAcrossRanks() throws IOException {
    assertThat(Run.rankgrove("ranks", spot("run", 10, 6)).succeeded().out())
        .isEqualTo(
            """
            Avg time/rank [sec] across 4 ranks, callees included, as the profiler reduced them
            unknown: the profiler kept only statistics over the ranks; a profile with each rank's values is needed

            saving  max/mean  ranks  mean  min  max  path
                 3         2      4     3    2    6  main > solve
                 2       1.5      2     2    1    3  main > write
                 0         1      4    20   20   20  main
            """);
  }

  @Test
  void shouldShowTheSameStatisticsOfARunSavedForHatchet() throws IOException {
    Path run = spot("run", 10, 6);
    Path saved = directory.resolve("run.json");
    Run.rankgrove("show", run, "--format=hatchet", "-o", saved).succeeded();

    assertThat(Run.rankgrove("ranks", saved).succeeded().out())
        .isEqualTo(Run.rankgrove("ranks", run).succeeded().out());
    assertThat(Run.rankgrove("show", saved, "--list-metrics").succeeded().out())
        .doesNotContain("time/rank (exc)");
  }

  @Test
  void shouldNotAddMaximaInAGroup() throws IOException {
    Path run =
        new Cali()
            .add("main/a/send", "max#time", 20)
            .add("main/b/send", "max#time", 5)
            .write(directory.resolve("run.cali"));
    JsonNode frame = json("show", run, "--group-by=name");

    assertThat(frame.findValues("max#time")).map(JsonNode::asDouble).contains(20.0);
  }

  @Test
  void shouldNameNoRankAndNoMedian() throws IOException {
    JsonNode report = json("ranks", spot("run", 10, 6), "--metric=Max time/rank", "--path=solve");

    assertThat(report.required("rankCount").asInt()).isEqualTo(4);
    assertThat(report.required("reduced").asBoolean()).isTrue();
    JsonNode row = report.required("rows").required(0);
    assertThat(row.required("sum").asDouble()).isEqualTo(12);
    assertThat(row.required("median").isNull()).isTrue();
    assertThat(row.has("maxRank")).isFalse();
  }

  @Test
  void shouldCountTheRanksThatSkippedAPathUnderWeakScaling() throws IOException {
    JsonNode row =
        json("ranks", spot("run", 10, 6), "--scaling=weak", "--path=write").at("/rows/0");

    assertThat(Stream.of("min", "mean", "max").map(name -> row.required(name).asDouble()))
        .containsExactly(0.0, 1.0, 3.0);
  }

  @Test
  void shouldWarnOfAMetricThatIsOnlyATotal() throws IOException {
    assertThat(
            Run.rankgrove("ranks", spot("run", 10, 6), "--metric=Total time (exc)")
                .succeeded()
                .out())
        .contains("warning: the profiler reduced the run's 4 ranks to one value");
  }

  @Test
  void shouldCompareTheMeanOrTheMaximumOverRanksOfChosenRuns() throws IOException {
    spot("old", 10, 6);
    spot("new", 20, 14);
    Object[] sides = {"diff", directory + "#old", directory + "#problem_size=20"};

    assertThat(Run.rankgrove(sides).succeeded().out())
        .contains("(4 ranks)", "total: 20 to 20 sec")
        .containsPattern(" 3 +5 .*main > solve");
    assertThat(Run.rankgrove(sides[0], sides[1], sides[2], "--reduce=max").succeeded().out())
        .contains("Max time/rank")
        .containsPattern(" 6 +14 .*main > solve");
  }

  @Test
  void shouldModelTheTimeOfOneRankUnderWeakScaling() throws IOException {
    for (int size = 1; size <= 5; size++) {
      spot("run" + size, size, 40 * size - 6);
    }

    assertThat(
            Run.rankgrove("model", directory, "--parameter=problem_size", "--scaling=weak")
                .succeeded()
                .out())
        .containsPattern("10 \\* problem_size.*main > solve");
  }

  private Path spot(String name, int size, double slowest) throws IOException {
    return Cali.spot(size, slowest).write(directory.resolve(name + ".cali"));
  }

  private static JsonNode json(Object... arguments) throws IOException {
    Object[] all = Stream.concat(Stream.of(arguments), Stream.of("--format=json")).toArray();
    return new ObjectMapper().readTree(Run.rankgrove(all).succeeded().out());
  }
}
