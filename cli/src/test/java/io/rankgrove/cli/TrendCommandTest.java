package io.rankgrove.cli;

import static io.rankgrove.cli.Run.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrendCommandTest {
  @TempDir Path directory;

  /**
   * 16 nights of two compilers, with 3% noise. Under gcc, flux takes a factor more from night 11.
   */
  private static void writeNights(
      Path top, double factor, BiFunction<String, Integer, String> place) throws IOException {
    Random random = new Random(7);
    for (int night = 16; night >= 1; night--) {
      for (String compiler : List.of("gcc", "clang")) {
        double speed = (compiler.equals("gcc") ? 1 : 0.8) * Math.exp(0.04 * random.nextGaussian());
        StringBuilder stacks = new StringBuilder();
        for (String path : List.of("solve;flux", "solve;limit", "solve;=halo", "write", "read")) {
          boolean steps = path.endsWith("flux") && compiler.equals("gcc") && night >= 11;
          double time = 1e4 * speed * (steps ? factor : 1) * Math.exp(0.03 * random.nextGaussian());
          stacks.append("main;%s %d\n".formatted(path, Math.round(time)));
        }
        write(top.resolve(place.apply(compiler, night)), stacks.toString());
      }
    }
  }

  private static String dated(String compiler, int night) {
    return String.format(Locale.ROOT, "2026-12-%02d/compiler=%s/app.folded", night, compiler);
  }

  @ParameterizedTest
  @CsvSource({
    "2026-12-%2$02d/compiler=%1$s/app.folded, --group=compiler, 2026-12-11/compiler=gcc/app",
    "2026-12-%2$02d/compiler=%1$s/app.folded, --top=20, 2026-12-11/compiler=gcc/app",
    "%s/2026/12/%d/app.folded, --group=dir1, gcc/2026/12/11/app",
    "%s-night%d.folded, --top=20, gcc-night11",
    "%s/v1.%d.folded, --by=name, gcc/v1.11",
    "%s/build=%d/app.folded, --by=build, 11"
  })
  void aPlantedStepIsFoundHoweverTheFilesLie(String layout, String option, String at)
      throws IOException {
    writeNights(
        directory, 1.2, (compiler, night) -> String.format(Locale.ROOT, layout, compiler, night));

    JsonNode groups = json(directory, option).get("groups");

    assertThat(groups).hasSize(2);
    assertThat(groups.get(0).findValues("kind")).isEmpty();
    JsonNode flux = groups.at("/1/series/1");
    assertThat(flux.get("path").toString()).isEqualTo("[\"main\",\"solve\",\"flux\"]");
    assertThat(flux.get("values")).hasSize(16);
    assertThat(flux.at("/changes/0/percent").asDouble()).isCloseTo(20, within(5.0));
    assertThat(groups.at("/1/runs/" + flux.at("/changes/0/run") + "/at").asText()).isEqualTo(at);
    assertThat(groups.at("/1/series/2/changes")).isEmpty();
  }

  @Test
  void aSeriesWithoutAStepHasNoFinding() throws IOException {
    writeNights(directory, 1, TrendCommandTest::dated);

    assertThat(rankgrove("trend", directory).succeeded().out())
        .containsSubsequence(
            "32 runs ordered by the dates in their names",
            "the runs take turns in 'compiler'",
            "compiler=clang, 16 runs",
            "no change beyond the noise",
            "compiler=gcc, 16 runs",
            "no change beyond the noise");
    assertThat(json(directory, "--group=none").get("groups")).hasSize(1);
  }

  @Test
  void theTableAndCsvNameTheCauseAndNotItsCallers() throws IOException {
    writeNights(directory, 1.5, TrendCommandTest::dated);
    String gcc = directory + "/*#compiler=gcc";

    String table = rankgrove("trend", gcc, "--metric", "samples (inc)").succeeded().out();
    List<String> rows = rankgrove("trend", gcc, "--format=csv").succeeded().out().lines().toList();

    assertThat(table.lines().filter(line -> line.contains("%  2026-12-11")))
        .satisfiesExactly(
            line -> assertThat(line).endsWith("(total)"),
            line ->
                assertThat(line)
                    .matches("[▁▂▃]{10}[▅▆▇█]{6} .* \\+(4[3-9]|5[0-7])\\..* main > solve > flux"));
    assertThat(rows).hasSize(1 + 6 * 16);
    assertThat(rows).filteredOn(row -> row.contains("flux") && row.contains(",step,")).hasSize(1);
  }

  @Test
  void aBadNightIsLeftOutByNameAndALinkCountsOnce() throws IOException {
    writeNights(directory, 1, TrendCommandTest::dated);
    write(directory.resolve(dated("gcc", 5)), "[{\"frame\": {\"name\": \"main\"}, \"metrics\": {");
    write(directory.resolve(dated("gcc", 6)), "");
    Files.createSymbolicLink(directory.resolve("0-latest"), directory.resolve("2026-12-16"));
    Files.createSymbolicLink(directory.resolve("2026-12-01/up"), directory);

    Run run = rankgrove("trend", directory).succeeded();

    assertThat(run.out())
        .contains("30 runs", dated("gcc", 5) + ": left out")
        .doesNotContain("latest");
    assertThat(run.err()).contains("2026-12-06/compiler=gcc");
  }

  @Test
  void filesOfOneDirectoryAreRunsWhereTheyCannotBeRanks() throws IOException {
    Path timemory =
        ChildProcess.HOME.resolve("examples/timemory/ranks_threads/per_thread/wall.json");
    Path dated = Files.createDirectory(directory.resolve("dated"));
    for (int night = 0; night < 4; night++) {
      Files.copy(timemory, dated.resolve("2026-12-1" + night + ".json"));
      String frame = rankgrove("show", timemory, "--format=json").succeeded().out();
      write(directory.resolve("frames/night" + night + "/frame.json"), frame);
      write(directory.resolve("counted/night" + night + ".folded"), "main 5\n");
      write(directory.resolve("ranks/night" + night + "/app.0.folded"), "main 5\n");
      write(directory.resolve("ranks/night" + night + "/app.1.folded"), "main 7\n");
    }

    assertThat(Stream.of("dated", "frames", "counted", "ranks"))
        .allSatisfy(
            name -> assertThat(json(directory.resolve(name)).at("/groups/0/runs")).hasSize(4));
    assertThat(json(directory.resolve("ranks")).at("/groups/0/series/0/values/0").asInt())
        .isEqualTo(6);
  }

  @Test
  void aSharedYearStaysInTheDatesAndAnEmptyFileIsNamed() throws IOException {
    for (String day : List.of("11/29", "11/30", "12/01")) {
      write(directory.resolve("2026/" + day + ".folded"), "main 5\n");
    }
    write(directory.resolve("2026/12/crashed.folded"), "");

    for (String source : List.of(directory + "/2026", directory + "/2026/*/*")) {
      Run run = rankgrove("trend", source).succeeded();
      assertThat(run.out()).contains("dates in their names", "from 2026/11/29 to 2026/12/01");
      assertThat(run.err()).contains("crashed.folded");
    }
  }

  @Test
  void mistakesAreExplained() throws IOException {
    writeNights(directory, 1, TrendCommandTest::dated);

    assertThat(rankgrove("trend", directory, "--group", "complier").failedWith(2))
        .contains("'complier'", "--group", "they differ in: compiler");
    assertThat(rankgrove("trend", directory, "--metric", "tiem").failedWith(2))
        .contains("tiem", "samples");
    assertThat(rankgrove("trend", directory + "#compiler=icc").failedWith(2))
        .contains("no run matches");
    assertThat(rankgrove("trend", directory.resolve(dated("gcc", 1))).failedWith(2))
        .contains("single run");
    assertThat(rankgrove("trend", directory.resolve("absent")).failedWith(2)).contains("absent");
    assertThat(rankgrove("trend", Files.createDirectory(directory.resolve("none"))).failedWith(2))
        .contains("empty");
  }

  @Test
  void aSelectorThatMatchesSeveralFilesIsASideOfADiff() throws IOException {
    writeNights(directory, 1, TrendCommandTest::dated);

    Run whole =
        rankgrove(
            "diff", directory + "#compiler=clang", directory + "#compiler=gcc", "--fail-above=10");
    Run some =
        rankgrove(
            "diff",
            directory + "/*-0?#compiler=gcc",
            directory + "/*-1?#compiler=gcc",
            "--fail-above=10");

    assertThat(whole.exitCode()).isEqualTo(3);
    assertThat(whole.out())
        .containsSubsequence("base: median of 16 runs", "clang", "new:  median of 16 runs");
    assertThat(some.succeeded().out()).containsSubsequence("median of 9 runs", "median of 7 runs");
  }

  private static JsonNode json(Object... arguments) throws IOException {
    Object[] all =
        Stream.concat(Stream.of("trend", "--format=json"), Stream.of(arguments)).toArray();
    return ExtrapAnswers.parse(rankgrove(all).succeeded().out());
  }

  private static void write(Path file, String content) throws IOException {
    Files.createDirectories(file.resolveSibling(""));
    Files.writeString(file, content);
  }
}
