package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.frame.GraphFrame;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What the wrappers read from a call's arguments. */
class MpiCallsIT extends MpiCase {
  @WithEachMpi
  void countsTheBytesOfEachFamily(MpiInstallation mpi) throws IOException {
    Path lib = CBuild.library("rankgrove").getParent();
    Path include = lib.resolveSibling("include");
    Path program =
        compile(mpi, "bytes.c", "-I" + include, "-L" + lib, "-Wl,-rpath," + lib, "-lrankgrove");
    sample();
    // What an MPI leaves unset in new memory is then never 0.
    environment.put("MALLOC_PERTURB_", "85");
    runRanks(mpi, 3, program);
    InMemoryJob job = merged();

    Function<List<String>, String> byCase =
        path -> path.stream().filter(label -> label.contains(": sends ")).findAny().orElse("");
    for (int rank = 0; rank < 3; rank++) {
      GraphFrame frame = job.frame().selectRank(rank);
      Map<String, Double> sent = sums(frame, "bytes sent", byCase);
      Map<String, Double> received = sums(frame, "bytes received", byCase);
      Map<String, Double> laps =
          sums(frame, "laps.time", path -> byCase.apply(List.of(last(path))));
      laps.values().removeIf(count -> count == 0);
      assertThat(laps).hasSizeGreaterThan(90);
      assertThat(
              laps.keySet().stream()
                  .map(
                      label ->
                          Map.entry(
                              label,
                              ": sends %.0f, receives %.0f"
                                  .formatted(sent.get(label), received.get(label)))))
          .as("rank %d", rank)
          .filteredOn(counted -> !counted.getKey().endsWith(counted.getValue()))
          .isEmpty();
      assertThat(sums(frame, "bytes sent (inc)", path -> String.join(" > ", path)))
          .containsEntry("program", sums(frame, "bytes sent", path -> "all").get("all"));
    }
    assertThat(job.status().metadata().get("mpi.version")).matches("[3-9]\\.\\d");
    assertThat(job.status().metadata().get("mpi.library"))
        .matches(mpi.isOpenMpi() ? "Open MPI v\\d.*" : ".*MPICH Version: \\d.*");
  }

  @WithEachMpi
  void addsNoErrorToBadArguments(MpiInstallation mpi) throws IOException {
    Path program = compile(mpi, "bad_arguments.c");
    String unrecorded = run(mpi.bin().resolve("mpirun"), "-n", 1, program).out();

    assertThat(runRanks(mpi, 1, program).out()).isEqualTo(unrecorded).contains("1 raised");
    assertThat(sumsByCall(merged().frame(), "laps.time"))
        .containsEntry("MPI_Send", 7.0)
        .as("calls that a handler jumps out of, and the next")
        .containsEntry("MPI_Ssend", 1.0)
        .containsEntry("MPI_Improbe", 1.0)
        .containsEntry("MPI_Scan", 1.0);
  }
}
