package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Unmodified Python programs, under the command run and in the package's own long tests. */
@Tag("programs")
class PythonSamplingLongIT extends MpiCase {
  private static final Path PACKAGE = ChildProcess.HOME.resolve("ingest/python");
  private static final Path PROGRAMS = PACKAGE.resolve("tests/programs");

  @ParameterizedTest
  @CsvSource({
    "test_attribution, false",
    "test_attribution, true",
    "test_launch_table, false",
    "test_lives, false",
    "test_lives, true",
    "test_sampling, true",
    "test_unmodified, true"
  })
  void thePackagesTestsPassWithAndWithoutTheLibrary(String module, boolean preloads)
      throws IOException {
    CBuild.assumeInstalled("python3");
    environment.put(
        "PYTHONPATH",
        String.join(
            File.pathSeparator,
            Stream.of("src", "tests", "tests/long").map(f -> PACKAGE.resolve(f) + "").toList()));
    if (preloads) {
      environment.put("RANKGROVE_TEST_LIBRARY", CBuild.library("rankgrove_mpi").toString());
    }

    assertThat(run("python3", "-m", "unittest", module).err()).containsPattern("Ran [1-9]");
  }

  @WithEachMpi
  void namesTheSlowRankAndItsFunctionUnderMpi4py(MpiInstallation mpi) throws IOException {
    Path python = pythonWithMpi4py(mpi);

    Path saved =
        record(
            "mpi4py_solver",
            mpi.bin().resolve("mpirun"),
            "-n",
            2,
            python,
            "-m",
            "mpi4py",
            PROGRAMS.resolve("mpi4py_solver.py"));

    assertRank1IsSlowIn(saved, "relax (mpi4py_solver.py)");
    Map<String, Integer> laps = laps(ask("show", saved));
    assertThat(lapsOf(laps, "program > .* > exchange \\(mpi4py_solver.py\\) > MPI_Allreduce(_c)?"))
        .isEqualTo(20);
    assertThat(lapsOf(laps, "\\(other threads\\) > .* > monitor .* > MPI_Barrier")).isEqualTo(2);
  }

  @WithEachMpi
  void losesNoExceptionOfASignalHandlerInAnMpiCall(MpiInstallation mpi) throws IOException {
    Path python = pythonWithMpi4py(mpi);
    sample();
    environment.put("PYTHONPATH", PACKAGE.resolve("src/rankgrove/_boot").toString());

    assertThat(runRanks(mpi, 1, python, PROGRAMS.resolve("interrupted_call.py")).out().lines())
        .containsExactly("KeyboardInterrupt", "TimeoutError");
  }

  @Test
  void namesTheStragglerOfDistributedDataParallelUnderTorchrun() throws IOException {
    Path saved = record("ddp_straggler", torchrun(PROGRAMS.resolve("ddp_straggler.py")));

    assertRank1IsSlowIn(saved, "forward (ddp_straggler.py)");
    assertThat(ask("show", saved).get("rows").valueStream())
        .filteredOn(row -> path(row).contains("__getitem__ (ddp_straggler.py)"))
        .isNotEmpty()
        .allMatch(row -> row.get("thread").asInt() >= 1000)
        .allMatch(row -> path(row).startsWith("(other threads) > "));
  }

  private Path pythonWithMpi4py(MpiInstallation mpi) throws IOException {
    Path python = mpi.bin().resolve("python3");
    assumeTrue(
        mpi.compilerName().equals("mpicc")
            && mpi.has("python3")
            && start(python, "-c", "import mpi4py").awaitExit().exitCode() == 0,
        "no python3 with mpi4py is beside " + mpi + "; see " + MpiInstallation.VARIABLE);
    return python;
  }

  /** Returns the saved job, which must be the only one. */
  private Path record(String name, Object... command) throws IOException {
    environment.keySet().removeIf(variable -> variable.startsWith("RANKGROVE_"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("XDG_CACHE_HOME", ChildProcess.HOME.resolve("cli/target/cache").toString());
    List<Object> words =
        new ArrayList<>(
            List.of(ChildProcess.HOME.resolve("rankgrove"), "run", "--no-server", "--"));
    words.addAll(List.of(command));
    run(words.toArray());
    try (Stream<Path> files = Files.list(directory)) {
      List<Path> saved = files.filter(file -> file.toString().endsWith(".rankgrove")).toList();
      assertThat(saved).singleElement().asString().contains(File.separator + name);
      return saved.get(0);
    }
  }

  /** A second life of a rank would be a warning. */
  private static void assertRank1IsSlowIn(Path saved, String function) throws IOException {
    JsonNode ranks = ask("ranks", saved);
    assertComplete(ranks);
    assertThat(ranks.at("/slowRank/rank").asInt()).as(ranks.get("slowRank") + "").isEqualTo(1);
    assertThat(path(ranks.get("slowRank"))).endsWith(function);
  }

  private static JsonNode ask(String command, Path saved) throws IOException {
    return new ObjectMapper()
        .readTree(Run.rankgrove(command, saved, "--format", "json").succeeded().out());
  }

  private static int lapsOf(Map<String, Integer> laps, String pathPattern) {
    return laps.entrySet().stream()
        .filter(entry -> entry.getKey().matches(pathPattern))
        .mapToInt(Map.Entry::getValue)
        .sum();
  }
}
