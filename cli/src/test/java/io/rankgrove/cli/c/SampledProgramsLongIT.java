package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import io.rankgrove.cli.SharedService;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Unmodified programs under the command run, against their own timers. */
@Tag("programs")
class SampledProgramsLongIT extends SamplingCase {
  @BeforeEach
  void useTheDefaults() {
    CBuild.assumeInstalled("cmake", "make", "cc");
    environment.putAll(MpiIT.ON_THIS_MACHINE);
    environment.remove("RANKGROVE_INTERVAL");
    environment.put("XDG_CACHE_HOME", programs.resolve("cache").toString());
  }

  @Test
  void namesTheSlowRankAndFunctionOfLammpsWhileItRuns() throws IOException {
    CBuild.assumeInstalled("mpirun", "lmp");
    Path input = SOURCES.resolve("unbalanced.lammps");
    Run run;
    ChildProcess command = record("mpirun", "-n", 4, "lmp", "-in", input, "-v", "steps", 1500);
    try {
      await()
          .atMost(Duration.ofMinutes(3))
          .pollInterval(Duration.ofSeconds(1))
          .untilAsserted(this::assertThatPairsHoldRankTwoUp);
      run = command.awaitExit().succeeded();
    } finally {
      command.terminate();
    }
    JsonNode frame = ask("show");

    assertComplete(frame);
    assertThat(run.err()).contains("rank 2", "LAMMPS_NS::PairLJCut::compute");
    assertAgreesWithLammps(frame, run, "Pair", "Verlet::run > LAMMPS_NS::PairLJCut::compute");
    assertAgreesWithLammps(frame, run, "Neigh", "Verlet::run > LAMMPS_NS::Neighbor::build");
    assertThat(treeOf(frame, row -> true).secondsIn("(other threads)")).as("MPI's").isZero();
  }

  @Test
  void namesTheSlowRankAndProcedureOfAFortranProgram() throws IOException {
    CBuild.assumeInstalled("mpirun");
    Path solver = program("mpif90", "solver.f90", "-fno-inline");
    Run run = finish(record("mpirun", "-n", 2, solver));
    JsonNode ranks = ask("ranks");
    JsonNode frame = ask("show");

    assertComplete(ranks);
    assertThat(ranks.at("/slowRank/rank").asInt()).isEqualTo(1);
    assertThat(path(ranks.get("slowRank"))).endsWith("solver::sweep");
    assertThat(run.out()).hasLineCount(2);
    for (String line : run.out().lines().toList()) {
      String[] rankAndSeconds = line.split(" ", 2);
      assertThat(treeOfRank(frame, Integer.parseInt(rankAndSeconds[0])).secondsIn("solver::sweep"))
          .isCloseTo(Double.parseDouble(rankAndSeconds[1]), withinPercentage(10));
    }
  }

  @Test
  void showsTheBusiestWorkerOfAnOpenMpProgram() throws IOException {
    finish(record(program("cc", "openmp.c", "-fopenmp")));
    JsonNode frame = ask("show");
    List<Double> samples = new ArrayList<>();
    for (int thread : List.of(0, 1, 2, 3)) {
      SampledTree tree = treeOf(frame, row -> row.get("thread").asInt() == thread);
      samples.add(tree.samplesIn("solve (OpenMP) > relax_rows"));
    }
    samples.sort(null);

    assertComplete(frame);
    assertThat(samples.subList(0, 3))
        .allSatisfy(count -> assertThat(count).isCloseTo(30, withinPercentage(25)));
    assertThat(samples.get(3)).isCloseTo(120, withinPercentage(25));
  }

  private void assertThatPairsHoldRankTwoUp() throws IOException {
    JsonNode ranks = ask("ranks");
    assertThat(ranks.get("state").asText()).isEqualTo("running");
    assertThat(ranks.at("/slowRank/rank").asInt()).isEqualTo(2);
    assertThat(path(ranks.get("slowRank"))).endsWith("LAMMPS_NS::PairLJCut::compute");
  }

  /** A row of its table has the least, mean and greatest time over the ranks. */
  private static void assertAgreesWithLammps(JsonNode frame, Run run, String timer, String part) {
    Matcher row = Pattern.compile(timer + " +\\|.*?\\|(.*?)\\|(.*?)\\|").matcher(run.out());
    assertThat(row.find()).as(run.out()).isTrue();
    double mean = treeOf(frame, any -> true).secondsIn(part) / 4;
    double slowest = treeOfRank(frame, 2).secondsIn(part);
    System.out.printf(
        "%s: mean %.3f, rank 2 %.3f; LAMMPS: %s%n", timer, mean, slowest, row.group());

    assertThat(mean).as(timer).isCloseTo(Double.parseDouble(row.group(1)), withinPercentage(10));
    assertThat(slowest).as(timer).isCloseTo(Double.parseDouble(row.group(2)), withinPercentage(10));
  }

  private ChildProcess record(Object... command) throws IOException {
    environment.put("RANKGROVE_SERVER", SharedService.get().url());
    List<Object> words = new ArrayList<>(List.of(ChildProcess.HOME.resolve("rankgrove"), "run"));
    words.add("--");
    words.addAll(List.of(command));
    return start(words.toArray());
  }

  /** SIGKILL would leave the program running. */
  private static Run finish(ChildProcess command) {
    try {
      return command.awaitExit().succeeded();
    } finally {
      command.terminate();
    }
  }

  private static SampledTree treeOfRank(JsonNode frame, int rank) {
    return treeOf(frame, row -> row.get("rank").asInt() == rank);
  }

  private static SampledTree treeOf(JsonNode frame, Predicate<JsonNode> rows) {
    SampledTree tree = new SampledTree(new TreeMap<>(), new TreeMap<>());
    for (JsonNode row : frame.get("rows")) {
      if (rows.test(row)) {
        tree.seconds().merge(path(row), row.at("/values/time").asDouble(), Double::sum);
        tree.samples().merge(path(row), row.at("/values/samples").asDouble(), Double::sum);
      }
    }
    return tree;
  }
}
