package io.rankgrove.cli.c;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import io.rankgrove.cli.SpooledJob;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.frame.GraphFrame;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Builds the programs of ingest/c/mpi/test with an MPI, and runs them under the one library. */
abstract class MpiCase extends CJobCase {
  static final Path SOURCES = ChildProcess.HOME.resolve("ingest/c/mpi/test");

  /** The torchrun of an environment with PyTorch, if that is not on the PATH. */
  private static final String TORCHRUN = "RANKGROVE_TEST_TORCHRUN";

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest(allowZeroInvocations = true)
  @MethodSource("io.rankgrove.cli.c.MpiInstallation#all")
  @interface WithEachMpi {}

  @BeforeEach
  void keepMpiOnThisMachine() {
    CBuild.assumeInstalled("cc");
    environment.putAll(MpiIT.ON_THIS_MACHINE);
    environment.putAll(
        Map.of(
            "OMPI_CC", "cc",
            "OMPI_FC", "gfortran",
            "MPICH_CC", "cc",
            "MPICH_FC", "gfortran",
            "OMPI_MCA_osc", "^ucx",
            "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe",
            "FI_PROVIDER", "tcp",
            "FI_TCP_IFACE", "lo",
            "UCX_TLS", "self,sm",
            "HYDRA_IFACE", "lo"));
  }

  Path compile(MpiInstallation mpi, String source, Object... options) throws IOException {
    Path program = directory.resolve(source.substring(0, source.indexOf('.')));
    Path compiler = source.endsWith(".c") ? mpi.compiler() : mpi.bin().resolve("mpif90");
    List<Object> words = new ArrayList<>(List.of(compiler, SOURCES.resolve(source), "-o", program));
    words.add("-Wl,-rpath," + mpi.bin().resolveSibling("lib"));
    words.addAll(List.of(options));
    run(words.toArray());
    return program;
  }

  /** The launcher is preloaded too, as under the command run. */
  ChildProcess launch(MpiInstallation mpi, int rankCount, Object... command) throws IOException {
    environment.put("LD_PRELOAD", CBuild.library("rankgrove_mpi").toString());
    List<Object> words = new ArrayList<>(List.of(mpi.bin().resolve("mpirun"), "-n", rankCount));
    words.addAll(List.of(command));
    return start(words.toArray());
  }

  Run runRanks(MpiInstallation mpi, int rankCount, Object... command) throws IOException {
    try (ChildProcess launcher = launch(mpi, rankCount, command)) {
      return launcher.awaitExit().succeeded();
    }
  }

  /** The command that runs a script on two ranks of this machine. */
  Object[] torchrun(Object... script) throws IOException {
    String torchrun = Objects.requireNonNullElse(System.getenv(TORCHRUN), "torchrun");
    assumeTrue(
        start("sh", "-c", "command -v \"$0\"", torchrun).awaitExit().exitCode() == 0,
        "needs PyTorch: torchrun on the PATH, or in " + TORCHRUN);
    environment.put("GLOO_SOCKET_IFNAME", "lo");
    List<Object> words = new ArrayList<>(List.of(torchrun, "--nproc-per-node=2"));
    words.addAll(
        List.of("--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"));
    words.addAll(List.of(script));
    return words.toArray();
  }

  /** Bytes and call sites come with samples. */
  void sample() {
    environment.put("RANKGROVE_SAMPLE", "100");
  }

  String preprocess(MpiInstallation mpi, String text) throws IOException {
    Path source = Files.writeString(directory.resolve("header.c"), text);
    return run(mpi.compiler(), "-E", "-P", source).out();
  }

  void assumeHas(MpiInstallation mpi, String function) throws IOException {
    assumeTrue(
        preprocess(mpi, "#include <mpi.h>\n").contains(function),
        "%s lacks %s; name an MPI that has it, such as MPICH 4, in %s"
            .formatted(mpi, function, MpiInstallation.VARIABLE));
  }

  InMemoryJob merged() throws IOException {
    return SpooledJob.read(spoolDirectory()).merged();
  }

  /** A column's sums by a key of the path, which is empty for paths to leave out. */
  static Map<String, Double> sums(
      GraphFrame frame, String column, Function<List<String>, String> keyOfPath) {
    Map<String, Double> sums = new TreeMap<>();
    for (int row = 0; row < frame.rows().size(); row++) {
      String key = keyOfPath.apply(frame.graph().path(frame.rows().node(row)));
      double value = frame.column(column).get(row);
      if (!key.isEmpty()) {
        sums.merge(key, Double.isNaN(value) ? 0 : value, Double::sum);
      }
    }
    return sums;
  }

  /** By MPI function, over all ranks, threads and call sites. */
  static Map<String, Double> sumsByCall(GraphFrame frame, String column) {
    return sums(frame, column, path -> last(path).startsWith("MPI_") ? last(path) : "");
  }

  static String last(List<String> path) {
    return path.get(path.size() - 1);
  }
}
