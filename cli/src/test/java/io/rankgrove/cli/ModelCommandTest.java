package io.rankgrove.cli;

import static io.rankgrove.cli.DiffCommandTest.profile;
import static io.rankgrove.cli.Run.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelCommandTest {
  @TempDir Path directory;

  /** Five runs in which solve is constant, and log is quadratic and absent from the first. */
  static Path writeRuns(Path directory) throws IOException {
    for (int p = 2; p <= 32; p *= 2) {
      Path run = Files.createDirectories(directory.resolve("runs/app.p" + p + ".n2,5.r1"));
      Files.writeString(run.resolve("profile.json"), profile(100, p == 2 ? 0 : p * p / 100.0));
    }
    return directory.resolve("runs");
  }

  @Test
  void shouldRankThePathThatWillDominateFirst() throws IOException {
    Run run =
        rankgrove("model", writeRuns(directory), "--at", "p=4096", "--min-share", "1%").succeeded();

    assertThat(run.out().lines())
        .containsExactly(
            "5 runs at 5 points: p = 2, 4, 8, 16, 32",
            "models of the mean under weak scaling, ranked by prediction",
            "warning: main > log is missing at p=2, and is modelled from the points that have it",
            "",
            "time",
            "at p=4096  share       model  SMAPE  adj. R2                      note  path",
            "   167772  99.9%  0.01 * p^2   0.0%    1.000  few points, missing at 1  main > log",
            "      100   0.1%         100   0.0%                                     main > solve",
            "(1 path below 1% dropped)");
  }

  @Test
  void shouldGiveWhatAChartNeedsAsJson() throws IOException {
    Run run =
        rankgrove("model", writeRuns(directory), "--at", "p=200", "--format", "json", "--top", 1);

    JsonNode document = ExtrapAnswers.parse(run.succeeded().out());
    JsonNode log = document.at("/series/0");
    assertThat(document.get("series")).hasSize(1);
    assertThat(document.get("seriesCount").asInt()).isEqualTo(3);
    assertThat(document.get("at").toString()).isEqualTo("[200.0]");
    assertThat(log.get("callpath").asText()).isEqualTo("main->log");
    assertThat(log.get("missingPoints").toString()).isEqualTo("[[2.0]]");
    assertThat(log.get("notes").toString()).isEqualTo("[\"few-points\",\"missing-points\"]");
    assertThat(log.get("prediction").asDouble()).isCloseTo(400, within(1e-9));
    assertThat(log.at("/measurements/0/fitted").asDouble()).isCloseTo(0.16, within(1e-9));
    assertThat(log.at("/model/terms/0/factors").toString())
        .isEqualTo("[{\"parameter\":\"p\",\"poly\":\"2\",\"log\":0,\"exponent\":2.0}]");
  }

  @Test
  void shouldKeepCsvFreeOfWarnings() throws IOException {
    Run run =
        rankgrove("model", writeRuns(directory), "--format", "csv", "--metric", "time (inc)")
            .succeeded();

    assertThat(run.out())
        .hasLineCount(4)
        .contains("\nmain > solve,time (inc),,100.0,constant,100,,,0,0,1,5\n");
    assertThat(run.err()).contains("main > log is missing at p=2");
  }

  @Test
  void shouldWriteOnlyWhatExtrapCanOpen() throws IOException {
    Run run =
        rankgrove("model", writeRuns(directory), "--format", "extrap", "--min-share", 1)
            .succeeded();

    assertThat(run.out())
        .isEqualTo(
            "PARAMETER p\nPOINTS (2) (4) (8) (16) (32)\n\nMETRIC time\nREGION main->solve\n"
                + "DATA 100.0\n".repeat(5));
    assertThat(run.err()).contains("1 series", "main > log");
  }

  @Test
  void shouldKeepNamesApartAndOnOneLineForExtrap() throws IOException {
    String run = profile(1, 1).replace("solve", "a\\nDATA 7").replace("log", "a  DATA 7");
    Files.writeString(directory.resolve("app.p1.json"), run);
    Files.writeString(directory.resolve("app.p2.json"), run);

    String text = rankgrove("model", directory, "--format", "extrap").succeeded().out();

    assertThat(text.lines().filter(line -> line.contains("DATA 7")))
        .containsExactly("REGION main->a DATA 7", "REGION main->a DATA 7 #1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          app.p64.r1         | app.p64.r1 has the parameter p, but
          app.p1.2.3.n2,5.r1 | app.p1.2.3.n2,5.r1 has p=1.2.3, which is not a number
          app.p1.p2.r1       | app.p1.p2.r1: its name gives the parameter p twice
          """)
  void shouldNameARunThatDoesNotFit(String name, String message) throws IOException {
    Path runs = writeRuns(directory);
    Files.writeString(Files.createDirectory(runs.resolve(name)).resolve("a.json"), profile(1, 1));

    assertThat(rankgrove("model", runs).failedWith(2))
        .contains(name)
        .containsAnyOf(message, "but " + runs.resolve(name));
  }

  @Test
  void shouldRefuseWhatCannotBeModelled() throws IOException {
    Path runs = writeRuns(directory);
    Path text =
        Files.writeString(directory.resolve("in.txt"), "PARAMETER p\nPOINTS 1 2\nDATA 1\nDATA 2");

    assertThat(rankgrove("model", runs.resolve("app.p2.n2,5.r1")).failedWith(2))
        .contains("app.p2.n2,5.r1 is a single point");
    assertThat(rankgrove("model", runs, "--at", "n=3").failedWith(2))
        .contains("'n', but the models are over p");
    assertThat(rankgrove("model", runs, "--at", "p=many").failedWith(2))
        .contains("--at needs", "'p=many'");
    assertThat(rankgrove("model", runs, "--metric", "joules").failedWith(2))
        .contains("app.p2.n2,5.r1", "joules");
    assertThat(rankgrove("model", runs, text).failedWith(2)).contains("in.txt has its own points");
    assertThat(rankgrove("model", text, "--scaling", "strong").failedWith(2))
        .contains("does not go with --scaling");
    assertThat(rankgrove("model", text, "-o", text).failedWith(2)).contains("would write over");
  }
}
