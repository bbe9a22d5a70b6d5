package io.rankgrove.cli.c;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.SpooledJob;
import io.rankgrove.cli.jvm.AgentLaunch;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.ranks.AcrossRanks;
import io.rankgrove.model.time.Track;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Unmodified programs under each MPI at hand. */
@Tag("programs")
class MpiProgramsLongIT extends MpiCase {
  static Stream<Arguments> eachMpiWithAndWithoutSamples() {
    return MpiInstallation.all()
        .flatMap(mpi -> Stream.of(Arguments.of(mpi, "0"), Arguments.of(mpi, "100")));
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("eachMpiWithAndWithoutSamples")
  void blamesNoRankForWaitingInAProbingLoop(MpiInstallation mpi, String rate) throws IOException {
    environment.put("RANKGROVE_SAMPLE", rate);
    runRanks(mpi, 3, compile(mpi, "waits.c", "-O2"), "probes");

    assertSlowRank(2);
    assertThat(sumsByCall(merged().frame().selectRank(0), "time").get("MPI_Improbe")).isPositive();
  }

  @WithEachMpi
  void blamesNoRankForWaitingOnAWindow(MpiInstallation mpi) throws IOException {
    runRanks(mpi, 3, compile(mpi, "waits.c"), "windows");

    assertSlowRank(2);
  }

  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("eachMpiWithAndWithoutSamples")
  void countsAPollingLoopAsWaiting(MpiInstallation mpi, String rate) throws IOException {
    environment.put("RANKGROVE_SAMPLE", rate);
    environment.remove("RANKGROVE_INTERVAL");
    String calls = runRanks(mpi, 1, compile(mpi, "waits.c", "-O2"), "polls", 4).out();
    GraphFrame frame = merged().frame();
    Map<String, Double> seconds = sumsByCall(frame, "time");

    assertThat(sumsByCall(frame, "laps.time")).containsEntry("MPI_Iprobe", Double.valueOf(calls));
    assertThat(seconds.get("MPI_Iprobe"))
        .as("of 4 seconds")
        .isGreaterThan(rate.equals("0") ? 2.8 : 3.4);
    seconds.remove("MPI_Init"); // Ranges begin when MPI has started.
    assertThat(secondsInRanges()).isCloseTo(total(seconds), within(0.05));
    assertSpoolIsSmall();
  }

  @WithEachMpi
  void boundsTheRangesOfATightLoopAndKeepsTheirTime(MpiInstallation mpi) throws IOException {
    environment.remove("RANKGROVE_INTERVAL");
    runRanks(mpi, 1, compile(mpi, "waits.c", "-O2"), "barriers", 4);

    assertThat(secondsInRanges())
        .isCloseTo(total(sumsByCall(merged().frame(), "time")), within(0.02));
    assertSpoolIsSmall();
  }

  @WithEachMpi
  void tellsWhomTheRanksOfADeadlockWaitFor(MpiInstallation mpi) throws IOException {
    try (ChildProcess launcher = launch(mpi, 3, compile(mpi, "waits.c"), "deadlock")) {
      try {
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreException(NoSuchFileException.class)
            .untilAsserted(
                () ->
                    assertThat(latestOpenCalls().values())
                        .containsExactly(
                            "peer=1;tag=7;communicator=MPI_COMM_WORLD",
                            "peer=0;tag=7;communicator=MPI_COMM_WORLD",
                            "communicator=MPI_COMM_WORLD"));
      } finally {
        launcher.terminate();
      }
    }
  }

  @WithEachMpi
  void givesPeersAsRanksOfTheWorldAlsoForRequests(MpiInstallation mpi) throws IOException {
    List<String> awaited = runRanks(mpi, 3, compile(mpi, "open_calls.c")).out().lines().toList();

    assertThat(spool().fragments())
        .filteredOn(fragment -> fragment.rank() == 0)
        .map(fragment -> fragment.metadata().get("rankgrove.open_call"))
        .containsSubsequence(awaited);
    assertThat(awaited).hasSize(9);
  }

  @WithEachMpi
  void countsEachThreadsOwnBytes(MpiInstallation mpi) throws IOException {
    sample();
    runRanks(mpi, 1, compile(mpi, "threads.c", "-pthread"));
    GraphFrame frame = merged().frame();

    assertThat(frame.rows().locations())
        .map(place -> sumsByCall(frame.selectThread(place.thread()), "bytes received"))
        .map(bytes -> bytes.get("MPI_Waitall"))
        .filteredOn(Objects::nonNull)
        .containsExactlyInAnyOrder(20_000.0, 40_000.0, 60_000.0, 80_000.0);
  }

  @WithEachMpi
  void recordsAllThreeFortranBindingsUnderTheirCallSites(MpiInstallation mpi) throws IOException {
    CBuild.assumeInstalled("gfortran");
    assumeTrue(mpi.compilerName().equals("mpicc"), "the standard ABI has no Fortran bindings");
    Path probe = Files.writeString(directory.resolve("probe.f90"), "use mpi_f08\nend\n");
    assumeTrue(
        mpi.has("mpif90")
            && start(mpi.bin().resolve("mpif90"), "-c", probe).awaitExit().exitCode() == 0,
        mpi + " has no module mpi_f08 that this gfortran can read");
    sample();
    runRanks(mpi, 2, compile(mpi, "bindings.f90", "-fallow-argument-mismatch"));
    GraphFrame frame = merged().frame();

    for (String caller : List.of("through_header", "through_mpi", "through_mpi_f08")) {
      Map<String, Double> received =
          sums(
              frame,
              "bytes received",
              path ->
                  path.indexOf(caller) == path.size() - 2 && last(path).startsWith("MPI_")
                      ? last(path)
                      : "");
      assertThat(received)
          .as(caller)
          .isEqualTo(
              Map.of("MPI_Allreduce", 24.0, "MPI_Irecv", 0.0, "MPI_Send", 0.0, "MPI_Wait", 8.0));
    }
    assertThat(sumsByCall(frame, "laps.time")).containsEntry("MPI_Allreduce", 6.0);
  }

  @WithEachMpi
  void recordsAProgramThatHasOnlySessions(MpiInstallation mpi) throws IOException {
    assumeHas(mpi, "MPI_Session_init");
    runRanks(mpi, 2, compile(mpi, "sessions.c"));
    InMemoryJob job = merged();

    assertThat(job.status().state().word()).isEqualTo("complete");
    assertThat(job.status().rankCount()).isEqualTo(2);
    assertThat(sums(job.frame(), "laps.time", path -> String.join(" > ", path)))
        .containsEntry("program", 2.0)
        .containsEntry("program > MPI_Barrier", 2.0)
        .containsEntry("program > MPI_Session_finalize", 4.0);
  }

  @WithEachMpi
  void showsAProgramOnlyTheFunctionsThatItsMpiHas(MpiInstallation mpi) throws IOException {
    for (String linking : List.of("-Wl,-z,relro,-z,now", "-Wl,-z,norelro,-z,lazy", "-no-pie")) {
      environment.remove("LD_PRELOAD");
      Path program = compile(mpi, "optional_functions.c", "-fPIC", linking, "-ldl");
      String unrecorded = run(mpi.bin().resolve("mpirun"), "-n", 1, program).out();

      assertThat(runRanks(mpi, 1, program).out()).isEqualTo(unrecorded).contains("MPI 1: 111");
    }
    assertThat(spool().fragments()).filteredOn(Fragment::last).hasSize(3);
  }

  @WithEachMpi
  void keepsSpawnedProcessesApart(MpiInstallation mpi) throws IOException {
    environment.putAll(Map.of("OMPI_MCA_btl", "self,tcp", "OMPI_MCA_btl_tcp_if_include", "lo"));
    runRanks(mpi, 1, compile(mpi, "waits.c"), "spawn");

    assertThat(
            spool().fragments().stream()
                .filter(Fragment::last)
                .collect(
                    groupingBy(
                        Fragment::job, mapping(f -> f.rank() + "/" + f.rankCount(), toSet())))
                .values())
        .containsExactlyInAnyOrder(Set.of("0/1"), Set.of("0/2", "1/2"));
  }

  @WithEachMpi
  void namesTheSlowRankAndTheScriptUnderMpi4py(MpiInstallation mpi) throws IOException {
    Path python = mpi.bin().resolve("python3");
    assumeTrue(
        mpi.has("python3") && start(python, "-c", "import mpi4py").awaitExit().exitCode() == 0,
        "no python3 with mpi4py is beside " + mpi + "; see " + MpiInstallation.VARIABLE);
    environment.remove("RANKGROVE_JOB");
    runRanks(mpi, 2, python, SOURCES.resolve("solver.py"));

    assertSlowRank(1);
    assertThat(spool().lastFragment().job()).startsWith("solver@");
  }

  @WithEachMpi
  void sendsOneTreeForARankInJava(MpiInstallation mpi) throws IOException {
    assumeTrue(mpi.isOpenMpi(), "only Open MPI has bindings for Java");
    Path bin = Path.of(System.getProperty("java.home"), "bin");
    Path other = compile(mpi, "java_bindings.c", "-shared", "-fPIC");
    Path bindings = Files.copy(other, directory.resolve("libmpi_java.so"));
    run(bin.resolve("javac"), "-d", directory, SOURCES.resolve("Solver.java"));
    sample();
    environment.put("RANKGROVE_JAVA_AGENT", AgentLaunch.agent().toString());
    environment.put("RANKGROVE_SPOOL", spoolDirectory().toString());

    runRanks(mpi, 2, bin.resolve("java"), "-XX:TieredStopAtLevel=1", "mpi.Solver", bindings);

    assertThat(spool().fragments()).filteredOn(Fragment::last).hasSize(2);
    assertThat(merged().status().warnings()).isEmpty();
    assertSlowRank(1);

    environment.put("RANKGROVE_SPOOL", "other");
    runRanks(mpi, 1, bin.resolve("java"), "-XX:TieredStopAtLevel=1", "mpi.Solver", other);

    assertThat(SpoolContents.read(directory.resolve("other")).fragments())
        .filteredOn(Fragment::last)
        .map(fragment -> fragment.job().replaceAll("@.*", ""))
        .containsExactlyInAnyOrder(job, "mpi-" + job);
  }

  private void assertSlowRank(int rank) throws IOException {
    assertThat(new AcrossRanks().report(merged()).verdict().slowRanks()).containsExactly(rank);
  }

  private Map<Integer, String> latestOpenCalls() throws IOException {
    Map<Integer, String> calls = new TreeMap<>();
    for (Fragment fragment : SpooledJob.read(spoolDirectory()).fragments()) {
      calls.put(fragment.rank(), fragment.metadata().getOrDefault("rankgrove.open_call", ""));
    }
    return calls;
  }

  private double secondsInRanges() throws IOException {
    return spool().tracks().stream().mapToLong(MpiProgramsLongIT::totalNs).sum() / 1e9;
  }

  private static long totalNs(Track track) {
    return IntStream.range(0, track.size()).mapToLong(i -> track.endNs(i) - track.startNs(i)).sum();
  }

  private static double total(Map<String, Double> values) {
    return values.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** The first ranges, which are exact, and 20 MB an hour. */
  private void assertSpoolIsSmall() throws IOException {
    double seconds = total(sums(merged().frame(), "time", path -> "all"));
    try (Stream<Path> segments = Files.list(spoolDirectory())) {
      assertThat(segments.mapToDouble(segment -> segment.toFile().length()).sum())
          .isLessThan(8192 * 18 + seconds * 20e6 / 3600);
    }
  }
}
