package io.rankgrove.cli;

import static io.rankgrove.cli.Run.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffCommandTest {
  @TempDir Path directory;

  /** Hatchet's literal form of a main that calls solve and, if it has a time, log. */
  static String profile(double solve, double log) {
    String node = "{\"frame\":{\"name\":\"%s\"},\"metrics\":{\"time\":%s},\"children\":[%s]}";
    String callees =
        node.formatted("solve", solve, "") + (log > 0 ? "," + node.formatted("log", log, "") : "");
    return "[" + node.formatted("main", 0, callees) + "]";
  }

  @ParameterizedTest
  @CsvSource({
    "200, 0, --top 5, 0",
    "110, 0, --fail-above 10, 0",
    "111, 0, --fail-above 10, 3",
    "111, 0, --fail-above 10% --format json, 3",
    "111, 0, --fail-above 10 --format csv, 3",
    "50, 0, --fail-above 0, 0",
    "100, 3, --fail-above 10, 3",
    "100, 3, --fail-above 10 --min-share 5, 0",
    "100, 0.5, --fail-above 10, 0"
  })
  void theGateDecidesTheExitCode(double solve, double log, String options, int exitCode)
      throws IOException {
    List<Object> arguments =
        new ArrayList<>(List.of("diff", file("a.json", 100, 0), file("b.json", solve, log)));
    arguments.addAll(List.of(options.split(" ")));

    Run run = rankgrove(arguments.toArray());

    assertThat(run.exitCode()).as(run.err()).isEqualTo(exitCode);
    assertThat(run.out()).contains("solve");
    assertThat(run.err().contains("--fail-above")).isEqualTo(exitCode == 3);
  }

  @Test
  void aGateComparesTheProfilesOfSomeRanksOnlyWithThoseOfTheSame() {
    Path both = Path.of(System.getProperty("rankgrove.home"), "examples/trace");
    Path one = both.resolve("rank0.json");

    rankgrove("diff", one, one, "--fail-above", 10).succeeded();
    Run newLacks = rankgrove("diff", both, one, "--fail-above", 10);
    Run baseLacks = rankgrove("diff", one, both, "--fail-above", 10);

    assertThat(List.of(newLacks, baseLacks)).map(Run::exitCode).containsExactly(2, 2);
    assertThat(newLacks.err()).contains("rank0.json, the ranks", "it lacks some");
    assertThat(baseLacks.err()).contains("one of those lacks some");
  }

  @Test
  void componentsThatAFormatDoesNotHaveArePointedOut() throws IOException {
    Path file = file("a.json", 1, 0);

    assertThat(rankgrove("diff", file, file, "--component", "wall_clock").succeeded().err())
        .contains("--component has no effect on a, which is no timemory profile");
  }

  @Test
  void aFailedGateStillWritesItsReportToTheFile() throws IOException {
    Path report = directory.resolve("report.txt");

    rankgrove("diff", file("a.json", 1, 0), file("b.json", 2, 0), "--fail-above", 10, "-o", report)
        .failedWith(3);

    assertThat(report).content().containsSubsequence("+100.0%", "FAILS", "main > solve", "FAILED");
  }

  @Test
  void nothingComparableIsBadInputAndNoPass() throws IOException {
    Path other =
        Files.writeString(directory.resolve("b.json"), profile(1, 0).replace("main", "start"));

    assertThat(rankgrove("diff", file("a.json", 1, 0), other, "--fail-above", 10).failedWith(2))
        .contains("nothing is comparable");
    assertThat(
            rankgrove("diff", other, other, "--fail-above", 10, "--metric", "tiem").failedWith(2))
        .contains("b.json", "tiem", "time");
  }

  @Test
  void aPatternStandsForRunsWhoseSpreadExcusesNoise() throws IOException {
    file("night1/run.json", 80, 0);
    file("night2/run.json", 100, 0);
    file("night3/run.json", 500, 0);

    Run run =
        rankgrove("diff", directory + "/night?/*.json", file("b.json", 130, 0), "--fail-above", 10);

    assertThat(run.succeeded().out()).contains("median of 3 runs", "100 to 130", "noise");
    assertThat(
            rankgrove("diff", directory + "/night*", file("b.json", 150, 0), "--fail-above", 10)
                .exitCode())
        .isEqualTo(3);
  }

  @Test
  void mistakesInNamingRunsAreExplained() throws IOException {
    Path run = file("a.json", 1, 0);

    assertThat(rankgrove("diff", run, run, run).failedWith(2)).contains("quotes");
    assertThat(rankgrove("diff", directory + "/*.txt", run).failedWith(2)).contains("no file");
    assertThat(rankgrove("diff", "-", "-").failedWith(2)).contains("standard input");
    assertThat(rankgrove("diff", run).failedWith(2)).contains("NEW");
  }

  private Path file(String name, double solve, double log) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, profile(solve, log));
  }
}
