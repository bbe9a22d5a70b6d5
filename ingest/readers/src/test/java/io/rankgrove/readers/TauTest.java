package io.rankgrove.readers;

import static io.rankgrove.readers.TimemoryFiles.frame;
import static io.rankgrove.readers.TimemoryFiles.open;
import static io.rankgrove.readers.TimemoryFiles.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.GraphFrame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TauTest {
  private static final String SOLVE = "int lösen(\"x\") C [{heat.c} {10,1}-{42,1}]";
  private static final String[] TIMERS = {
    "main|1 2 3 10", SOLVE + "|2 0 7 7", "main  => " + SOLVE + "|2 0 7 7", "unused|0 0 0 0"
  };

  @TempDir Path directory;

  @Test
  void shouldReadRanksThreadsAndMetricsOfADirectory() throws IOException {
    for (String metric : List.of("TIME", "PAPI_FP_INS")) {
      for (String place : List.of("0.0.0", "1.0.0", "1.0.2")) {
        write("MULTI__" + metric + "/profile." + place, metric, 0, TIMERS);
      }
    }

    Profiles run = open(directory);
    GraphFrame frame = run.merge().frame();

    assertThat(run.notes())
        .containsExactly("read 6 TAU files as one run, with 2 ranks and PAPI_FP_INS, TIME");
    assertThat(values(frame, "time")).hasSize(6).containsEntry("1.2 main/int lösen(\"x\")", 7.0);
    assertThat(values(frame, "PAPI_FP_INS (inc)")).containsEntry("0.0 main", 10.0);
    assertThat(values(frame, "laps.time")).containsEntry("1.0 main/int lösen(\"x\")", 2.0);
    assertThat(values(frame, "Subrs")).containsEntry("0.0 main", 2.0);
    assertThat(frame.defaultMetric().info().metric())
        .isEqualTo(Metric.inclusive("time (inc)", "usec"));
    assertThat(frame.graph().node(1).attributes())
        .contains(entry("file", "heat.c"), entry("line", "10"));
    assertThat(frame.run().metadata()).containsEntry("Command Line", "a <in");
    assertThat(run.merge().status().warnings()).isEmpty();
    assertThat(frame(directory.resolve("MULTI__TIME/profile.1.0.2")).exclusiveMetrics())
        .contains("time", "PAPI_FP_INS");
  }

  @Test
  void shouldReadMetricsSideBySideAsAnUploadStoresThem() throws IOException {
    write("profile.3.0.0", "PAPI_FP_INS", 0, TIMERS);
    write("4_profile.3.0.0", "TIME", 0, TIMERS);

    GraphFrame frame = frame(directory);

    assertThat(values(frame, "time")).containsEntry("3.0 main", 3.0);
    assertThat(values(frame, "PAPI_FP_INS")).containsEntry("3.0 main", 3.0);
  }

  @Test
  void shouldListTheTimersOfAFlatProfileSideBySide() throws IOException {
    write("profile.0.0.0", "PAPI_L1_DCM", 0, "main|1 2 3 10", "f|2 0 7 7");

    GraphFrame frame = frame(directory);

    assertThat(values(frame, frame.defaultMetric().name()))
        .containsOnly(entry("0.0 main", 10.0), entry("0.0 f", 7.0));
  }

  @Test
  void shouldJoinPathsOfTwoFramesWhereTheirCallerHasOnePlace() throws IOException {
    write(
        "profile.0.0.0",
        "TIME",
        0,
        "main|1 0 1 63",
        "a|1 0 2 30",
        "b|2 0 36 60",
        "c|1 0 8 24",
        "d|1 0 16 16",
        "c => d|1 0 16 16",
        "b => c|1 0 8 24",
        "main => a|1 0 2 30",
        "a => b|1 0 4 28",
        "main => b|1 0 32 32");

    InMemoryJob job = open(directory).merge();

    assertThat(values(job.frame(), "time"))
        .containsOnly(
            entry("0.0 main", 1.0),
            entry("0.0 main/a", 2.0),
            entry("0.0 main/a/b", 4.0),
            entry("0.0 main/b", 32.0),
            entry("0.0 b/c", 8.0),
            entry("0.0 b/c/d", 16.0));
    assertThat(job.status().warnings()).singleElement().asString().contains("TAU_CALLPATH_DEPTH");
  }

  @Test
  void shouldTellTheFilesThatALargerRunLeftBehindFromThoseOfTheNext() throws IOException {
    write("profile.0.0.0", "TIME", 60, TIMERS);
    write("profile.1.0.0", "TIME", 60, TIMERS);
    write("profile.2.0.0", "TIME", 0, TIMERS);

    assertThatThrownBy(() -> open(directory)).hasMessageContaining("there are 2 runs here");
    assertThat(open(Path.of(directory + "#*-from-rank0")).files()).hasSize(2);
  }

  @Test
  void shouldRefuseADirectoryWithAnEmptyOrCutProfile() throws IOException {
    write("profile.0.0.0", "TIME", 0, TIMERS);
    Path cut = write("profile.1.0.0", "TIME", 0, TIMERS);

    Files.write(cut, Files.readAllLines(cut).subList(0, 4));
    assertThatThrownBy(() -> frame(directory))
        .hasMessageStartingWith(cut + ": line 4: the file ends before timer 3 of 4");
    Files.writeString(cut, "");
    assertThatThrownBy(() -> frame(directory)).hasMessage(cut + ": the file is empty");
  }

  @Test
  void shouldReadOrRefuseEveryVariantAndMutant(@TempDir Path scratch) throws IOException {
    write("MULTI__P_WALL_CLOCK_TIME/profile.0.0.0", "P_WALL_CLOCK_TIME", 0, TIMERS);
    Path file = write("MULTI__TIME/profile.0.0.0", "TIME", 0, TIMERS);

    Variants.checkText(directory, scratch);
    Mutations.checkText(directory, file, " => ", "\"main => main\"", "\"a [{}]\"", "GROUP=\"");
  }

  /** A timer is its name, a bar, and its calls, subroutines, exclusive and inclusive value. */
  private Path write(String name, String metric, int startSeconds, String... timers)
      throws IOException {
    StringBuilder text = new StringBuilder(timers.length + " templated_functions_MULTI_" + metric);
    text.append("\n# Name Calls Subrs Excl Incl ProfileCalls # <metadata>");
    new TreeMap<>(
            Map.of(
                "Command Line", "a &lt;in",
                "Starting Timestamp", startSeconds + "000000",
                "Ending Timestamp", (startSeconds + 1) + "000000"))
        .forEach(
            (key, value) ->
                text.append(
                    "<attribute><name>" + key + "</name><value>" + value + "</value></attribute>"));
    text.append("</metadata>\n");
    for (String timer : timers) {
      text.append('"' + timer.replace("|", "\" ") + " 0 GROUP=\"TAU_USER\" \n");
    }
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text + "0 aggregates\n");
  }
}
