package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Node;
import java.util.regex.Pattern;

/**
 * What a thread does at a node. It follows from the node and its parent's activity alone, so the
 * merger and every view classify a path alike.
 */
public enum Activity {
  WORK(Load.WORK),
  /** Fetches the rank's own input, so a wait below it is not for other ranks. */
  INPUT(Load.WORK),
  /** Waits for the rank's own threads, which holds other ranks up as work does. */
  THREAD_WAIT(Load.WORK),
  /** A function that also computes, and below which a blocked thread waits for other ranks. */
  COMMUNICATING(Load.WORK),
  /**
   * A Python frame that calls into PyTorch's communication. Only a thread that is blocked directly
   * in it waits, since these files also wrap the program's own code.
   */
  TORCH_CALL(Load.WORK),
  /**
   * A backward pass without samples, which under DDP ends by waiting for all ranks' gradients; or
   * PyTorch's marker of a step, which holds that wait where the pass has no range.
   */
  BACKWARD(Load.MIXED),
  /**
   * A sampled backward pass on a GPU. The thread is blocked while PyTorch's own threads drive the
   * device, be it to compute or to wait for the other ranks.
   */
  GPU_BACKWARD(Load.MIXED),
  /** Runs a command from start to end, and so waits for no rank. */
  COMMAND(Load.WORK),
  /** Waits for a process that it started earlier: its own helper or, under Lightning, a rank. */
  CHILD_WAIT(Load.MIXED),
  RANK_WAIT(Load.WAITING),
  /** A collective that gloo or NCCL runs for the main thread, on a thread or stream of its own. */
  OFFLOADED_WAIT(Load.WAITING);

  private static final String LIBRARIES = "nccl[A-Z:]|shmem_barrier";

  private static final String COLLECTIVES =
      "(?i:barrier)$|(?i:all[_ ]?(reduce|gather|to[_ ]?all)|reduce[_ ]?scatter)$";

  /** File access in which no other rank takes part. */
  private static final Pattern OWN_FILE_ACCESS =
      Pattern.compile("(?i)p?mpi_file_i?(read|write)(_at|_shared)?(_c)?(_|\\(\\))?");

  private static final Pattern WAITING_REGIONS =
      Pattern.compile(LIBRARIES + "|c10d::|((torch\\.)?dist(ributed)?\\.)?(" + COLLECTIVES + ")");

  private static final Pattern OFFLOADED_REGIONS =
      Pattern.compile("(gloo|nccl):\\w|(void )?nccl(Dev)?Kernel");

  /** The demangled name of a template starts with its return type. */
  private static final Pattern NCCL_KERNELS = Pattern.compile("(?i)(void )?nccl");

  private static final Pattern THREAD_WAIT_REGIONS =
      Pattern.compile(
          "(GOMP|gomp(_team)?|__kmpc?(_fork|_join)?|pthread)_barrier|__kmp_wait|kmp_flag"
              + "|!\\$omp (implicit barrier|barrier|taskwait)");

  private static final Pattern INPUT_REGIONS =
      Pattern.compile(
          "(?i)data[_ ]?load|^(data|input|prefetch|(load|get|next|fetch)[_ ]?(data|batch))$");

  private static final Pattern BACKWARD_REGIONS =
      Pattern.compile("(?i)(^|[. ]|run_)(backward([_ ]?(pass|step))?|bwd)( |$)|^ProfilerStep");

  /** A region's name is chosen, but a function called {@code barrier} may wait for anything. */
  private static final Pattern WAITING_FRAMES =
      Pattern.compile(LIBRARIES + "|mpi\\.(Comm|Intracomm|Intercomm|Request|Win)\\.");

  private static final Pattern COMMUNICATING_FRAMES =
      Pattern.compile(COLLECTIVES + "|(gloo|c10d)::|lib(gloo|nccl)[_.]");

  private static final Pattern CHILD_WAIT_FRAMES =
      Pattern.compile("(Popen\\.)?wait \\(subprocess\\.py\\)");

  private static final Pattern TORCH_FRAMES =
      Pattern.compile(
          " \\(torch/(distributed/(distributed_c10d|c10d_logger|rendezvous|utils|_functional_collectives)"
              + "|nn/parallel/distributed)\\.py\\)$|^(_engine_run_)?backward \\(torch/autograd/");

  private final Load load;

  Activity(Load load) {
    this.load = load;
  }

  public Load load() {
    return load;
  }

  /** Whether a thread there waits, be it only for its own workers. */
  public boolean waits() {
    return load == Load.WAITING || this == THREAD_WAIT;
  }

  /** The parent of a root is {@link #WORK}. */
  public static Activity of(Node node, Activity parent) {
    if (parent.load == Load.WAITING) {
      return parent;
    }
    if (isKernel(node) && isNcclKernel(node.name())) {
      return OFFLOADED_WAIT;
    }
    return parent == WORK && !node.isSampled()
        ? WorkRegions.activityOf(node)
        : byName(node, parent);
  }

  static Activity byName(Node node, Activity parent) {
    if (OWN_FILE_ACCESS.matcher(node.name()).matches()) {
      return INPUT;
    }
    return node.isSampled() ? ofFrame(node, parent) : ofRegion(node.name(), parent);
  }

  /** Whether a trace has it as a kernel on a device. */
  public static boolean isKernel(Node node) {
    return "kernel".equalsIgnoreCase(node.annotations().get("category"));
  }

  public static boolean isNcclKernel(String kernel) {
    return NCCL_KERNELS.matcher(kernel).lookingAt();
  }

  /** Of a region whose callers are not known. */
  public static Activity ofRegion(String name) {
    return ofRegion(name, WORK);
  }

  private static Activity ofRegion(String name, Activity parent) {
    if (OFFLOADED_REGIONS.matcher(name).lookingAt()) {
      return OFFLOADED_WAIT;
    }
    if (MpiCalls.includes(name) || WAITING_REGIONS.matcher(name).lookingAt()) {
      return RANK_WAIT;
    }
    if (THREAD_WAIT_REGIONS.matcher(name).lookingAt()
        || (parent == THREAD_WAIT && name.matches("do_(spin|wait)|futex_wait|cpu_relax"))) {
      return THREAD_WAIT;
    }
    if (parent == INPUT || INPUT_REGIONS.matcher(name).find()) {
      return INPUT;
    }
    if (name.equalsIgnoreCase("wait")) {
      return RANK_WAIT;
    }
    return BACKWARD_REGIONS.matcher(name).find() ? BACKWARD : WORK;
  }

  private static Activity ofFrame(Node frame, Activity parent) {
    String name = frame.name();
    if (parent == GPU_BACKWARD || name.equals(SampledNodes.GPU_BACKWARD)) {
      return GPU_BACKWARD;
    }
    if (SampledNodes.isBlocked(frame)
        ? parent == COMMUNICATING || parent == TORCH_CALL
        : MpiCalls.includes(name) || WAITING_FRAMES.matcher(name).lookingAt()) {
      return RANK_WAIT;
    }
    if (parent == CHILD_WAIT || (parent != COMMAND && CHILD_WAIT_FRAMES.matcher(name).matches())) {
      return CHILD_WAIT;
    }
    if (name.endsWith(" (subprocess.py)")) {
      return COMMAND;
    }
    if (parent == COMMUNICATING || COMMUNICATING_FRAMES.matcher(name).lookingAt()) {
      return COMMUNICATING;
    }
    // The runtime also calls parallel regions and tasks, which are work again.
    if (SampledNodes.isOpenMp(frame)
        || name.startsWith("pthread_barrier")
        || (parent == THREAD_WAIT && SampledNodes.isRuntime(frame))) {
      return THREAD_WAIT;
    }
    return TORCH_FRAMES.matcher(name).find() ? TORCH_CALL : WORK;
  }
}
