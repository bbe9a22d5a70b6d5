package io.rankgrove.client.internal.launch;

import static io.rankgrove.client.internal.launch.LaunchedRank.countWithRoom;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What each launcher tells its ranks, and which one counts where launchers are nested. */
final class Launchers {
  private record Variables(String marker, String rank, List<String> counts, List<String> ids) {}

  private static final String OPEN_MPI_KEY = "OMPI_MCA_orte_precondition_transports";
  private static final String TORCHRUN = "TORCHELASTIC_RUN_ID";
  private static final String HYDRA = "MPI_LOCALRANKID";
  private static final List<String> HYDRA_IDS = List.of("I_MPI_HYDRA_UUID", "HYDRA_BSTRAP_PGID");
  private static final Variables OPEN_MPI =
      new Variables(
          "OMPI_COMM_WORLD_RANK",
          "OMPI_COMM_WORLD_RANK",
          List.of("OMPI_COMM_WORLD_SIZE"),
          List.of("PMIX_NAMESPACE", OPEN_MPI_KEY));

  /** Where the ancestors do not tell which launcher is the innermost, the first counts. */
  private static final List<Variables> LAUNCHERS =
      List.of(
          OPEN_MPI,
          new Variables(
              "FLUX_TASK_RANK",
              "FLUX_TASK_RANK",
              List.of("FLUX_JOB_SIZE"),
              List.of("FLUX_JOB_ID", "FLUX_JOB_ID_PATH")),
          new Variables(
              "PALS_RANKID",
              "PALS_RANKID",
              List.of("PMI_SIZE", "SLURM_STEP_NUM_TASKS"),
              List.of("PALS_APID")),
          new Variables(HYDRA, "PMI_RANK", List.of("PMI_SIZE"), HYDRA_IDS),
          new Variables(HYDRA, "PMI_ID", List.of(), HYDRA_IDS),
          new Variables(
              "SLURM_STEP_ID",
              "SLURM_PROCID",
              List.of("SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"),
              List.of("SLURM_STEP_ID")),
          new Variables("PMIX_RANK", "PMIX_RANK", List.of("PMI_SIZE"), List.of("PMIX_NAMESPACE")),
          new Variables("PMI_RANK", "PMI_RANK", List.of("PMI_SIZE"), List.of("PMI_JOBID")));

  private static final List<String> ALLOCATION =
      List.of(
          "SLURM_CLUSTER_NAME",
          "SLURM_JOB_ID",
          "SLURM_RESTART_COUNT",
          "PBS_JOBID",
          "LSB_JOBID",
          "LSB_JOBINDEX");
  private static final List<String> RENDEZVOUS = List.of(TORCHRUN, "MASTER_ADDR", "MASTER_PORT");
  private static final List<String> JOB_IDS =
      List.of("FLUX_JOB_ID", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID");
  private static final Set<String> THIS_NODE = Set.of("", "localhost", "127.0.0.1", "::1");

  private final Surroundings here;

  Launchers(Surroundings here) {
    this.here = here;
  }

  LaunchedRank rank() {
    // A batch script has no step, and an interactive shell's has a number of ten digits.
    Optional<Variables> launcher =
        LAUNCHERS.stream()
            .filter(one -> here.number(one.marker) >= 0 && here.number(one.rank) >= 0)
            .min(Comparator.comparingInt(this::depth));
    LaunchedRank outer = launcher.map(this::ofLauncher).orElse(LaunchedRank.NONE);
    int depth = launcher.map(this::depth).orElse(Integer.MAX_VALUE);
    // A launch of one rank says nothing about the ranks that this one starts.
    LaunchedRank around = outer.rankCount() == 1 ? LaunchedRank.NONE : outer;
    if (isLightning(outer) && here.depth("LOCAL_RANK", "WORLD_SIZE") <= depth) {
      return ofLightning(around);
    }
    return rankOverrides(outer, depth) ? ofRank(around) : outer;
  }

  /** What all ranks of a launch have in common, although the next launch may have it too. */
  String common() {
    return here.joined(RENDEZVOUS) + here.joined(ALLOCATION);
  }

  /** Such as {@code -4711.0}: the scheduler's job and step. */
  String schedulerSuffix() {
    String job =
        JOB_IDS.stream().filter(here::has).findFirst().map(id -> "-" + here.text(id)).orElse("");
    // Open MPI's mpirun starts the ranks of its own node outside the step of the others, and each
    // node's torchrun may have a step to itself.
    boolean stepsDiffer =
        here.has(OPEN_MPI.marker)
            || (here.has(TORCHRUN)
                && here.text("SLURM_STEP_NUM_NODES").equals("1")
                && !here.areEqual("LOCAL_WORLD_SIZE", "WORLD_SIZE"));
    return stepsDiffer || !here.has("SLURM_STEP_ID") ? job : job + "." + here.text("SLURM_STEP_ID");
  }

  private int depth(Variables launcher) {
    return here.depth(launcher.marker, launcher.rank);
  }

  private LaunchedRank ofLauncher(Variables launcher) {
    int rank = here.number(launcher.rank);
    int worldSize = here.number("WORLD_SIZE");
    IntStream counts =
        IntStream.concat(
            launcher.counts.stream().mapToInt(here::number),
            IntStream.of(worldSize > 1 && !here.has("RANK") ? worldSize : 0));
    return new LaunchedRank(
        rank,
        countWithRoom(rank, counts.toArray()),
        id(launcher),
        here.starter(launcher.marker, launcher.rank));
  }

  private String id(Variables launcher) {
    String own = here.joined(launcher.ids);
    if (launcher.equals(OPEN_MPI) && (here.has(OPEN_MPI_KEY) || own.contains("@"))) {
      // Version 5 names a launch after a process number; its port tells a repeat apart. The
      // allocation is left out, since ranks that were started over SSH do not know it.
      boolean isLocal = here.areEqual("OMPI_COMM_WORLD_LOCAL_SIZE", "OMPI_COMM_WORLD_SIZE");
      return isLocal ? own + here.joined(List.of("PMIX_SERVER_URI2")) : own;
    }
    if (launcher.marker.equals(HYDRA) && own.isEmpty()) {
      own = here.ancestry().stream().skip(1).flatMap(this::hydraId).findFirst().orElse("");
    }
    return own.isEmpty() ? "" : own + here.joined(ALLOCATION);
  }

  /** MPICH's launcher has no variable for this, but tells each node's proxy where it is. */
  private Stream<String> hydraId(Ancestor process) {
    Optional<String> port = process.option("--control-port");
    Optional<String> group = process.option("--pgid");
    if (port.isEmpty() || group.isEmpty()) {
      return Stream.empty();
    }
    boolean isLocal = here.areEqual("MPI_LOCALNRANKS", "PMI_SIZE");
    return Stream.of(
        String.join(
            " ", port.get(), group.get(), isLocal ? Ancestor.uniqueText(process.id()) : ""));
  }

  private boolean rankOverrides(LaunchedRank outer, int outerDepth) {
    if (here.number("RANK") < 0) {
      return false;
    }
    int depth = here.depth("RANK", "WORLD_SIZE", TORCHRUN);
    if (depth != outerDepth) {
      return depth < outerDepth;
    }
    return here.has(TORCHRUN) || here.number("WORLD_SIZE") > Math.max(outer.rankCount(), 1);
  }

  private LaunchedRank ofRank(LaunchedRank outer) {
    int rank = here.number("RANK");
    int count = countWithRoom(rank, here.number("WORLD_SIZE"), outer.rankCount());
    if (!here.has(TORCHRUN)) {
      String starter = outer.id().isEmpty() ? here.starter("RANK", "WORLD_SIZE") : outer.starter();
      return new LaunchedRank(rank, count, outer.id(), starter);
    }
    String starter = here.starter("RANK", TORCHRUN);
    // The path is RANDOM/attempt_N/LOCAL_RANK/error.json, with a RANDOM for each node.
    String attempt = directoryOf(directoryOf(here.text("TORCHELASTIC_ERROR_FILE")));
    if (attempt.contains("/attempt_") && here.areEqual("LOCAL_WORLD_SIZE", "WORLD_SIZE")) {
      return new LaunchedRank(rank, count, attempt, starter);
    }
    // TORCHELASTIC_RESTART_COUNT is of no use: a node counts only its own failures.
    return new LaunchedRank(rank, count, "", starter, false, outer.id(), here.number("LOCAL_RANK"));
  }

  private static String directoryOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  private boolean isLightning(LaunchedRank outer) {
    return here.number("LOCAL_RANK") >= 0
        && here.number("NODE_RANK") >= 0
        && here.number("WORLD_SIZE") > outer.rankCount()
        && (!here.has("RANK")
            || (here.text("RANK").equals("0") && here.depth("WORLD_SIZE") < here.depth("RANK")));
  }

  private LaunchedRank ofLightning(LaunchedRank outer) {
    int node = here.number("NODE_RANK");
    int worldSize = here.number("WORLD_SIZE");
    long perNode = here.number("LOCAL_WORLD_SIZE");
    if (perNode <= 0) {
      // Too large a stride misnumbers the ranks, but keeps them apart.
      perNode = worldSize / Math.max(outer.rankCount(), 1);
    }
    int rank = (int) Math.min(node * perNode + here.number("LOCAL_RANK"), Integer.MAX_VALUE - 1);
    int count = countWithRoom(rank, worldSize);
    if (!outer.id().isEmpty()) {
      return new LaunchedRank(rank, count, outer.id(), outer.starter());
    }
    boolean isLocal =
        node == 0 && THIS_NODE.contains(here.text("MASTER_ADDR")) && !here.ancestry().isEmpty();
    return new LaunchedRank(
        rank, count, "", here.starter("LOCAL_RANK", "WORLD_SIZE"), isLocal, "", -1);
  }
}
