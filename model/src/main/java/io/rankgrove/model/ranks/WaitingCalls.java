package io.rankgrove.model.ranks;

import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.SampledNodes;
import java.util.BitSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Classifies the nodes of a growing tree as work, as waiting for other ranks, or as waiting for the
 * rank's own threads. All sets are by tree id, for the tree as it is now.
 */
final class WaitingCalls {
  /** Fortran's MPI names are in small letters and end in an underscore; a user's own do not. */
  private static final String LIBRARIES = "P?MPI_[A-Z]|p?mpi_\\w+_$|nccl[A-Z:]|shmem_barrier";

  private static final String COLLECTIVES =
      "(?i:barrier)$|(gloo:)?(?i:all[_ ]?(reduce|gather|to[_ ]?all)|reduce[_ ]?scatter)$";

  private static final Pattern REGIONS =
      Pattern.compile(
          LIBRARIES
              + "|(GOMP|__kmpc?|pthread)_barrier|!\\$omp (implicit )?barrier|(?i:wait)$|"
              + COLLECTIVES);

  /** A region's name is chosen, but a function called {@code wait} may wait for anything. */
  private static final Pattern FRAMES =
      Pattern.compile(LIBRARIES + "|mpi\\.(Comm|Intracomm|Intercomm|Request|Win)\\.");

  /** Functions that also compute, and wait for other ranks whenever they are blocked. */
  private static final Pattern COMMUNICATING =
      Pattern.compile(COLLECTIVES + "|(gloo|c10d)::|lib(gloo|nccl)[_.]");

  /**
   * The Python frames that call into PyTorch's communication. Only a thread that is blocked
   * directly in one waits: these files also wrap the program's own code.
   */
  private static final Pattern TORCH =
      Pattern.compile(
          " \\(torch/(distributed/(distributed_c10d|c10d_logger|rendezvous|utils|_functional_collectives)"
              + "|nn/parallel/distributed)\\.py\\)$|^(_engine_run_)?backward \\(torch/autograd/");

  private final CallTree tree;
  private final @Nullable Predicate<String> chosenNames;
  private final BitSet forRanks = new BitSet();
  private final BitSet forThreads = new BitSet();
  private final BitSet communicating = new BitSet();
  private final BitSet inProgram = new BitSet();
  private boolean sampled;
  private int known;

  /** Chosen names replace every rule. */
  WaitingCalls(CallTree tree, @Nullable Predicate<String> chosenNames) {
    this.tree = tree;
    this.chosenNames = chosenNames;
  }

  /** Whether a region of this name waits. */
  static boolean isKnown(String name) {
    return REGIONS.matcher(name).lookingAt();
  }

  /** The nodes whose time is no work of their rank. */
  BitSet forRanks() {
    update();
    return forRanks;
  }

  /** Whether a thread there waits, be it only for its own workers. */
  boolean waits(int node) {
    update();
    return forRanks.get(node) || forThreads.get(node);
  }

  /** The root {@code program} and all below it. */
  BitSet inProgram() {
    update();
    return inProgram;
  }

  /** Whether any node comes from samples. */
  boolean isSampled() {
    update();
    return sampled;
  }

  private void update() {
    for (; known < tree.size(); known++) {
      Node node = tree.node(known);
      int parent = tree.parent(known);
      sampled |= node.isSampled();
      inProgram.set(
          known,
          parent == Shape.ROOT ? node.name().equals(SampledNodes.PROGRAM) : has(inProgram, parent));
      if (has(forRanks, parent)) {
        forRanks.set(known);
      } else if (chosenNames != null) {
        forRanks.set(known, chosenNames.test(node.name()));
      } else if (node.isSampled()) {
        classifyFrame(known, node, parent);
      } else {
        forRanks.set(known, isKnown(node.name()));
      }
    }
  }

  private void classifyFrame(int id, Node frame, int parent) {
    String name = frame.name();
    communicating.set(id, has(communicating, parent) || COMMUNICATING.matcher(name).lookingAt());
    forRanks.set(
        id,
        SampledNodes.isBlocked(frame)
            ? communicating.get(id) || (parent >= 0 && isTorch(tree.node(parent)))
            : FRAMES.matcher(name).lookingAt());
    // The runtime also calls parallel regions and tasks, which are work again.
    forThreads.set(
        id,
        SampledNodes.isOpenMp(frame)
            || name.startsWith("pthread_barrier")
            || (has(forThreads, parent) && SampledNodes.isRuntime(frame)));
  }

  private static boolean isTorch(Node frame) {
    return TORCH.matcher(frame.name()).find();
  }

  private static boolean has(BitSet nodes, int parent) {
    return parent >= 0 && nodes.get(parent);
  }
}
