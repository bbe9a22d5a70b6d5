package io.rankgrove.cli.c;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * An MPI to test with.
 *
 * @param compilerName {@code mpicc}, or MPICH's {@code mpicc_abi} for the standard ABI
 */
record MpiInstallation(Path bin, String compilerName) {
  /** Directories that hold the mpicc and mpirun of further MPIs, separated as in the PATH. */
  static final String VARIABLE = "RANKGROVE_TEST_MPIS";

  /** The first on the PATH, and those of the variable. */
  static Stream<MpiInstallation> all() {
    return Stream.concat(in("PATH").limit(1), in(VARIABLE));
  }

  private static Stream<MpiInstallation> in(String variable) {
    String directories = Objects.requireNonNullElse(System.getenv(variable), "");
    return Stream.of(directories.split(File.pathSeparator))
        .filter(directory -> !directory.isEmpty())
        .flatMap(
            bin -> Stream.of("mpicc", "mpicc_abi").map(c -> new MpiInstallation(Path.of(bin), c)))
        .filter(mpi -> Files.isExecutable(mpi.compiler()) && mpi.has("mpirun"));
  }

  Path compiler() {
    return bin.resolve(compilerName);
  }

  boolean has(String tool) {
    return Files.isExecutable(bin.resolve(tool));
  }

  boolean isOpenMpi() {
    return has("ompi_info");
  }

  @Override
  public String toString() {
    return compiler().toString();
  }
}
