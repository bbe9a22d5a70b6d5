package io.rankgrove.readers;

import static io.rankgrove.readers.TimemoryFiles.frame;
import static io.rankgrove.readers.TimemoryFiles.open;
import static io.rankgrove.readers.TimemoryFiles.values;
import static io.rankgrove.testing.Flags.assertThatThrownBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.runs.ProfileRun;
import io.rankgrove.testing.Cali;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How files are sorted into runs, and runs chosen. */
class RunsTest {
  @TempDir Path directory;

  @Test
  void shouldReadAFilePerRankAsOneRunAndSaySo() throws IOException {
    rank("c", 0, 1000, 10);
    rank("a", 1, 1001, 10);

    Profiles run = open(directory);

    assertThat(values(run.merge().frame(), "time"))
        .containsOnly(entry("0.0 main", 1.0), entry("1.0 main", 2.0));
    assertThat(run.notes()).containsExactly("read 2 Caliper files as the ranks of one run");
    assertThat(open(directory.resolve("a.cali")).merge().status().missingRanks())
        .containsExactly(0);
  }

  @ParameterizedTest
  @CsvSource({"5000, 10", "1010, 10", "1000, 20"})
  void shouldTellRunsApartByWhenTheyBeganOrWhatTheyRan(int start, int size) throws IOException {
    rank("a", 0, 1000, 10);
    rank("b", 0, start, size);
    rank("c", 1, start + 1, size);
    rank("d", 1, 1001, 10);

    assertThat(runs().stream().map(run -> run.paths().stream().map(Input::fileName).toList()))
        .containsExactly(List.of("a.cali", "d.cali"), List.of("b.cali", "c.cali"));
  }

  @Test
  void shouldRefuseARankThatOccursTwiceWithNothingToTellWhy() throws IOException {
    rank("a", 0, 1000, 10);
    rank("b", 0, 1000, 10);

    assertThatThrownBy(this::runs)
        .hasMessageContainingAll("b.cali: it holds rank 0, as does", "a.cali");
  }

  @Test
  void shouldTakeTheRanksOfCaliperFilesThatStateNoneFromTheirNumbers() throws IOException {
    unranked("p-0", 1000);
    unranked("p-1", 1001);

    assertThat(values(frame(directory), "time")).containsOnlyKeys("0.0 main", "1.0 main");
    assertThat(frame(directory.resolve("p-1.cali")).run().metadata())
        .doesNotContainKey("reduced_ranks");
  }

  @Test
  void shouldNotCallCaliperFilesThatStartedTogetherSeparateRuns() throws IOException {
    unranked("Xq", 1000);
    unranked("Zu", 1001);
    unranked("later", 9000);

    assertThat(runs()).extracting(ProfileRun::isGuessed).containsExactly(true, true, false);
  }

  @Test
  void shouldNotTakeARankFromTheNameOfASpotRun() throws IOException {
    Cali.spot(10, 6).global("spot.format.version", 2).write(directory.resolve("4rank_1.cali"));
    Cali.spot(10, 6).global("spot.format.version", 2).write(directory.resolve("4rank_2.cali"));

    assertThat(names()).containsExactly("4rank_1", "4rank_2");
  }

  @Test
  void shouldChooseRunsByNameAndMetadata() throws IOException {
    Cali.spot(10, 6).write(directory.resolve("mon.cali"));
    Cali.spot(20, 7).write(directory.resolve("tue.cali"));
    Cali.spot(20, 8).write(directory.resolve("thu.cali"));

    assertThat(names()).containsExactly("mon", "thu", "tue");
    assertThat(names("mon", "tue")).containsExactly("mon", "tue");
    assertThat(names("t*")).containsExactly("thu", "tue");
    assertThat(names("problem_size=20", "*u")).containsExactly("thu");
    assertThat(values(frame(Path.of(directory + "#problem_size=20#tue")), "Max time/rank"))
        .containsEntry("0.0 main/solve", 7.0);
    assertThatThrownBy(() -> names("jobsize=8")).hasMessageStartingWith("no run matches jobsize=8");
    assertThatThrownBy(() -> open(directory))
        .hasMessageContainingAll("there are 3 runs here: mon (problem_size=10), thu", "--run");
  }

  @Test
  void shouldNameRunsOfOneFileNameAfterTheirDirectories() throws IOException {
    List<Path> files =
        List.of(
            Cali.spot(10, 6).write(directory.resolve("old/run.cali")),
            Cali.spot(10, 6).write(directory.resolve("new/run.cali")));

    assertThat(ProfileRun.find(files, ReadOptions.DEFAULT, note -> {}))
        .extracting(ProfileRun::name)
        .containsExactly("old-run", "new-run");
  }

  @ParameterizedTest
  @CsvSource({"app.rank4, app.rank7, 7", "app-2026.0, app-2026.1, 1"})
  void shouldTakeRanksFromTheNamesOfFilesThatStateNone(String first, String second, int rank)
      throws IOException {
    Files.writeString(directory.resolve(first), "main;f 1\n");
    Files.writeString(directory.resolve(second), "main;f 2\n");

    Profiles run = open(directory);
    GraphFrame frame = run.merge().frame();

    assertThat(values(frame, frame.defaultMetric().name())).containsEntry(rank + ".0 main/f", 2.0);
    assertThat(run.notes()).singleElement().asString().endsWith(second + " is rank " + rank);
  }

  @Test
  void shouldRefuseToGuessWhetherFilesAreRunsOrRanks() throws IOException {
    Files.writeString(directory.resolve("app.4711"), "main;f 1\n");
    Files.writeString(directory.resolve("app.4712"), "main;f 2\n");
    List<Path> paths = List.of(directory);

    assertThatThrownBy(() -> ProfileRun.findSeparate(paths, ReadOptions.DEFAULT, note -> {}))
        .hasMessageContainingAll("separate runs or ranks of one: app.4711, app.4712", "--run '*'");
    assertThat(
            ProfileRun.findSeparate(paths, ReadOptions.DEFAULT.withRuns(List.of("*")), note -> {}))
        .hasSize(2);
  }

  @Test
  void shouldNotTakeNumberedRunsForRanks() throws IOException {
    Files.writeString(directory.resolve("run_0.folded"), "main;f 1\n");
    Files.writeString(directory.resolve("run_1.folded"), "main;f 2\n");

    assertThat(names()).containsExactly("run_0", "run_1");
  }

  @Test
  void shouldNotMergeTheFilesOfTwoTools() throws IOException {
    Cali.spot(10, 6).write(directory.resolve("a.cali"));
    Files.copy(TimemoryFiles.COLLAPSED, directory.resolve("wall.json"));

    assertThatThrownBy(() -> open(directory))
        .hasMessageContainingAll("different formats here: a (caliper), wall (timemory)", "--from");
  }

  private void rank(String name, int rank, int launchDate, int size) throws IOException {
    new Cali()
        .add("main", "sum#time.duration", 1)
        .add("main", "mpi.rank", rank, "sum#time.duration", rank)
        .global("mpi.world.size", 2)
        .global("launchdate", launchDate)
        .global("hostname", "node" + rank)
        .global("size", size)
        .write(directory.resolve(name + ".cali"));
  }

  private void unranked(String name, int start) throws IOException {
    new Cali()
        .add("main", "sum#time.duration", 1)
        .global("mpi.world.size", 2)
        .global("starttime.sec", start)
        .global("opts:use.mpi", "false")
        .write(directory.resolve(name + ".cali"));
  }

  private List<ProfileRun> runs(String... choices) {
    return ProfileRun.find(
        List.of(directory), ReadOptions.DEFAULT.withRuns(List.of(choices)), note -> {});
  }

  private List<String> names(String... choices) {
    return runs(choices).stream().map(ProfileRun::name).toList();
  }
}
