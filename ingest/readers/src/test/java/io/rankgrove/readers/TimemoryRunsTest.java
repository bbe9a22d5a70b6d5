package io.rankgrove.readers;

import static io.rankgrove.readers.TimemoryFiles.COLLAPSED;
import static io.rankgrove.readers.TimemoryFiles.EXAMPLES;
import static io.rankgrove.readers.TimemoryFiles.PER_THREAD;
import static io.rankgrove.readers.TimemoryFiles.TIME;
import static io.rankgrove.readers.TimemoryFiles.TREE;
import static io.rankgrove.readers.TimemoryFiles.WALL;
import static io.rankgrove.readers.TimemoryFiles.document;
import static io.rankgrove.readers.TimemoryFiles.flat;
import static io.rankgrove.readers.TimemoryFiles.frame;
import static io.rankgrove.readers.TimemoryFiles.mainRecord;
import static io.rankgrove.readers.TimemoryFiles.open;
import static io.rankgrove.readers.TimemoryFiles.rank;
import static io.rankgrove.readers.TimemoryFiles.seconds;
import static io.rankgrove.readers.TimemoryFiles.values;
import static io.rankgrove.readers.TimemoryFiles.wall;
import static io.rankgrove.readers.TimemoryFiles.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.internal.runs.ProfileFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimemoryRunsTest {
  private static final Path COMPONENTS = EXAMPLES.resolve("components");

  private final Path directory;

  TimemoryRunsTest(@TempDir Path directory) {
    this.directory = directory;
  }

  @Test
  void shouldReadTheFlatTwinWhenItKeepsThreadsApart() {
    Profiles profiles = open(TREE, PER_THREAD);

    assertThat(profiles.files()).extracting(ProfileFile::path).containsExactly(PER_THREAD);
    assertThat(profiles.notes()).singleElement().asString().startsWith("skipped wall.tree.json");
  }

  @Test
  void shouldReadOnlyTheTreeFromAnOutputDirectoryWithCollapsedRanks() throws IOException {
    Files.copy(COLLAPSED, directory.resolve("wall.json"));
    Files.copy(PER_THREAD, directory.resolve("wall.diff.json"));
    Path tree = Files.copy(TREE, directory.resolve("wall.tree.json"));
    write(directory.resolve("metadata.json"), "{'timemory':{'metadata':{'info':{'USER':'x'}}}}");
    write(directory.resolve("wall.txt"), "| LABEL | COUNT |");
    Profiles profiles = open(directory);

    assertThat(profiles.files()).extracting(ProfileFile::path).containsExactly(tree);
    assertThat(String.join("\n", profiles.notes()))
        .contains("wall.txt", "metadata.json, wall.diff.json", "skipped wall.json");
  }

  @Test
  void shouldMakeOneCompleteJobOfARunsComponents() {
    InMemoryJob job = open(COMPONENTS).merge();

    assertThat(job.status().state()).isEqualTo(JobState.COMPLETE);
    assertThat(job.status().warnings()).isEmpty();
    assertThat(job.frame().defaultMetric().name()).isEqualTo(TIME);
    assertThat(job.frame().inclusiveMetrics())
        .containsExactlyInAnyOrder(
            TIME,
            "cpu_util (inc)",
            "peak_rss (inc)",
            "read_char (inc)",
            "read_char.rate (inc)",
            "thread_cpu_clock (inc)",
            "current_peak_rss.start_peak_rss (inc)",
            "current_peak_rss.stop_peak_rss (inc)");
  }

  @Test
  void shouldSelectComponentsByAnyOfTheirNames() {
    GraphFrame frame = select(COMPONENTS, "PEAK_RSS", "cpu_utilization");

    assertThat(frame.inclusiveMetrics())
        .containsExactlyInAnyOrder("cpu_util (inc)", "peak_rss (inc)");
    assertThat(frame.defaultMetric().name()).isEqualTo("cpu_util (inc)");
    assertThatThrownBy(() -> select(COMPONENTS, "wall", "gpu"))
        .hasMessageContainingAll("'gpu'", "wall_clock");
  }

  @Test
  void shouldJoinTheComponentsOfOneFileRankByRank() throws IOException {
    Path both =
        write(
            directory.resolve("all.json"),
            document(
                flat(
                    "wall_clock",
                    WALL,
                    rank(0, mainRecord("", seconds(1))),
                    rank(1, mainRecord("", seconds(2)))),
                flat(
                    "trip_count",
                    "'unit_repr':''",
                    rank(1, mainRecord("", "'laps':1,'value':5")))));

    assertThat(values(frame(both), TIME))
        .containsOnly(entry("0.0 main", 1.0), entry("1.0 main", 2.0));
    assertThat(values(frame(both), "trip_count (inc)")).containsOnly(entry("1.0 main", 5.0));
    assertThat(select(both, "trip_count").inclusiveMetrics()).containsExactly("trip_count (inc)");
  }

  @Test
  void shouldTakeACollapsedFileAsOneRank() {
    JobStatus status = open(COLLAPSED).merge().status();

    assertThat(status.state()).isEqualTo(JobState.COMPLETE);
    assertThat(status.rankCount()).isEqualTo(1);
  }

  @Test
  void shouldNotWaitForRanksThatAGatheredFileLeavesOut() throws IOException {
    Path gaps =
        write(
            directory.resolve("wall.json"),
            wall(rank(0, mainRecord("|0", seconds(1))), rank(2, mainRecord("|2", seconds(1)))));
    JobStatus status = open(gaps).merge().status();

    assertThat(status.state()).isEqualTo(JobState.COMPLETE);
    assertThat(status.rankCount()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({
    "rank2.wall.json, 2",
    "app_Rank-03.json, 3",
    "wall-1.json, 1",
    "wall-41379.json, 0",
    "run_2.json, 0",
    "crank2.json, 0"
  })
  void shouldTakeTheRankOfAProcessFromItsFileName(String name, int rank) throws IOException {
    Path process = Files.copy(COLLAPSED, directory.resolve(name));

    assertThat(frame(process).rows().locations()).containsExactly(new Location(rank, 0));
  }

  @Test
  void shouldPreferTheRankOptionAndThenWaitForTheOtherRanks() throws IOException {
    Path process = Files.copy(COLLAPSED, directory.resolve("rank0.json"));
    ReadOptions second = ReadOptions.DEFAULT.withRank(2);

    assertThat(Profiles.open(List.of(process), second).merge().status().missingRanks())
        .containsExactly(0, 1, 3);
    assertThatThrownBy(() -> Profiles.open(List.of(TREE), second))
        .hasMessageContaining("it holds 4 ranks");
  }

  @Test
  void shouldSayWhenTwoFilesMeasureTheSameThread() throws IOException {
    write(directory.resolve("a.json"), wall(rank(0, mainRecord("", seconds(1)))));
    write(directory.resolve("b.json"), wall(rank(0, mainRecord("", seconds(2)))));

    assertThat(values(frame(directory), TIME)).containsExactly(entry("0.0 main", 3.0));
    assertThat(open(directory).notes()).anyMatch(note -> note.contains("their values add up"));
    assertThat(open(EXAMPLES.resolve("worker_siblings")).notes())
        .noneMatch(note -> note.contains("add up"));
  }

  private static GraphFrame select(Path path, String... components) {
    return Profiles.open(List.of(path), ReadOptions.DEFAULT.withComponents(List.of(components)))
        .merge()
        .frame();
  }
}
