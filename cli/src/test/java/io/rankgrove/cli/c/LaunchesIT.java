package io.rankgrove.cli.c;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.RecorderMain;
import io.rankgrove.model.Fragment;
import io.rankgrove.testing.LaunchCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One launch is one run. */
class LaunchesIT extends CJobCase {
  private static final String PYTHON_RANK = "import rankgrove; rankgrove.start()";

  @BeforeEach
  void startWithoutANameOrEarlierRuns() {
    environment.remove("RANKGROVE_JOB");
    environment.put("TMPDIR", directory.toString());
    environment.put("RANKGROVE_SPOOL", spoolDirectory().toString());
    environment.put("PYTHONPATH", ChildProcess.HOME.resolve("ingest/python/src").toString());
    environment.put("PYTHONDONTWRITEBYTECODE", "1");
  }

  static List<LaunchCase> launches() throws IOException {
    return LaunchCase.readAll(ChildProcess.HOME.resolve("ingest/launches.txt"));
  }

  @ParameterizedTest
  @MethodSource("launches")
  void findsWhatTheTableOfAllRecordersSays(LaunchCase launch) throws IOException {
    List<String> found = new ArrayList<>();
    for (List<LaunchCase.Layer> layers : launch.processes()) {
      Path spool = directory.resolve("spool" + found.size());
      environment.put("RANKGROVE_SPOOL", spool.toString());
      run(commandUnder(layers, CBuild.program("app")).toArray());
      Fragment first = SpoolContents.read(spool).fragments().get(0);
      found.add(first.job() + " " + first.rank() + "/" + first.rankCount());
      assertThat(first.metadata().containsKey(Fragment.UNKNOWN_RANK_COUNT))
          .isEqualTo(first.rankCount() == 0);
    }
    launch.assertFound(found);
  }

  @Test
  void keepsMpirunsInOneAllocationApartWhateverRankTheyInherit() throws IOException {
    useOpenMpi();
    environment.putAll(Map.of("SLURM_JOB_ID", "4711", "RANK", "0", "WORLD_SIZE", "1"));
    for (int i = 0; i < 3; i++) {
      run("mpirun", "-n", 2, CBuild.program("app"));
    }

    assertThat(finishedRanks().keySet()).hasSize(3).allMatch(job -> job.startsWith("app-4711@"));
    assertThat(finishedRanks().values()).containsOnly(List.of("0/2", "1/2"));
  }

  @Test
  void joinsRanksInThreeLanguagesBehindAScriptAndCountsTheirTurnsTogether() throws IOException {
    useOpenMpi();
    CBuild.assumeInstalled("python3");
    environment.put("RANKGROVE_JOB", "mixed");
    String script =
        """
        for turn in 0 1; do
          case $(((OMPI_COMM_WORLD_RANK + turn) %% 3)) in
            0) %s ;;
            1) python3 -c '%s' ;;
            2) %s ;;
          esac
        done
        """
            .formatted(
                CBuild.program("app"),
                PYTHON_RANK,
                quoted(ChildProcess.commandOfMain(RecorderMain.class).command()));
    long beforeMs = System.currentTimeMillis();
    run("mpirun", "-n", 3, "sh", Files.writeString(directory.resolve("ranks.sh"), script));

    String first = finishedRanks().firstKey();
    List<String> all = List.of("0/3", "1/3", "2/3");
    assertThat(finishedRanks()).isEqualTo(Map.of(first, all, first + ".2", all));
    assertThat(spool().fragments().stream().filter(fragment -> fragment.sequence() == 0))
        .hasSize(6)
        .allSatisfy(
            fragment ->
                assertThat(Long.valueOf(fragment.metadata().get("rankgrove.started")))
                    .isBetween(beforeMs, System.currentTimeMillis()));
  }

  @Test
  void givesSpawnedProcessesARunOfTheirOwn() throws IOException {
    useOpenMpi();
    environment.put("LD_PRELOAD", CBuild.library("rankgrove_mpi").toString());
    environment.putAll(Map.of("OMPI_MCA_btl", "self,tcp", "OMPI_MCA_btl_tcp_if_include", "lo"));
    run("mpirun", "-n", 1, CBuild.program("mpi_spawn"));

    assertThat(finishedRanks().values())
        .containsExactlyInAnyOrder(List.of("0/1"), List.of("0/2", "1/2"));
  }

  @Test
  void keepsAForkedRankInTheRunOfAParentThatWasAlone() throws IOException {
    run(CBuild.program("app"), "fork");
    run(CBuild.program("app"), "fork");

    assertThat(finishedRanks().values()).hasSize(2).containsOnly(List.of("0/1", "1/2"));
  }

  @Test
  void givesEachLifeThatPythonBeginsInTheCLibraryARun() throws IOException {
    CBuild.assumeInstalled("python3");
    environment.put("LD_PRELOAD", CBuild.library("rankgrove").toString());
    String program =
        """
        import rankgrove
        for _ in range(2):
            rankgrove.start("sweep")
            print(rankgrove.job())
            rankgrove.stop()
        """;
    List<String> jobs = run("python3", "-c", program).out().lines().toList();

    List<String> alone = List.of("0/1");
    assertThat(jobs).containsExactly(jobs.get(0), jobs.get(0) + ".2");
    assertThat(finishedRanks()).isEqualTo(Map.of(jobs.get(0), alone, jobs.get(1), alone));
  }

  @ParameterizedTest
  @CsvSource({
    "-u -W ignore tools/solver.py -m other, solver",
    "-X utf8 -um tools.solver, solver",
    "-mtools, tools",
    "tools/__main__.py, tools",
    "-c __import__('tools.solver'), python"
  })
  void namesAPythonProcessAlikeInBothOfItsRecorders(String arguments, String name)
      throws IOException {
    CBuild.assumeInstalled("python3");
    String program =
        PYTHON_RANK
            + "; import ctypes; ctypes.CDLL('%s').rankgrove_push(b'native')"
                .formatted(CBuild.library("rankgrove"));
    Path tools = Files.createDirectory(directory.resolve("tools"));
    Files.writeString(tools.resolve("solver.py"), program);
    Files.writeString(tools.resolve("__main__.py"), program);
    environment.putAll(Map.of("PALS_APID", "a", "PALS_RANKID", "1", "PMI_SIZE", "2"));
    run((Object[]) ("python3 " + arguments).split(" ", -1));

    assertThat(finishedRanks().keySet()).singleElement().asString().matches(name + "@\\w{8}");
    assertThat(finishedRanks().values()).containsExactly(List.of("1/2", "1/2"));
  }

  private void useOpenMpi() {
    CBuild.assumeInstalled("mpicc", "mpirun");
    environment.putAll(MpiIT.ON_THIS_MACHINE);
  }

  /** By job, as RANK/COUNT. */
  private SortedMap<String, List<String>> finishedRanks() throws IOException {
    SortedMap<String, List<String>> jobs = new TreeMap<>();
    for (Fragment fragment : spool().fragments()) {
      List<String> ranks = jobs.computeIfAbsent(fragment.job(), job -> new ArrayList<>());
      if (fragment.last()) {
        ranks.add(fragment.rank() + "/" + fragment.rankCount());
        ranks.sort(null);
      }
    }
    return jobs;
  }

  /** Each ancestor is a shell that waits for the next. */
  private static List<String> commandUnder(List<LaunchCase.Layer> layers, Path program) {
    List<String> command = new ArrayList<>(List.of("env"));
    layers.get(0).variables().forEach((name, value) -> command.add(name + "=" + value));
    if (layers.size() == 1) {
      command.add(program.toString());
    } else {
      String inner = quoted(commandUnder(layers.subList(1, layers.size()), program));
      command.addAll(List.of("sh", "-c", inner + "; exit $?", "sh"));
      command.addAll(layers.get(0).arguments());
    }
    return command;
  }

  private static String quoted(List<String> words) {
    return words.stream().map(word -> "'" + word.replace("'", "'\\''") + "'").collect(joining(" "));
  }
}
