package io.rankgrove.model.internal.timeline;

import io.rankgrove.model.internal.tree.Activity;
import io.rankgrove.model.internal.tree.MpiCalls;
import io.rankgrove.model.time.Track;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Says which ranges a category's name stands for: those that a user's definitions match, or else
 * those sent under that category and those that a built-in rule matches.
 */
public final class Categories {
  static final String NCCL = "nccl";
  static final String MPI = "mpi";
  static final String COMPUTE = "compute";
  static final String COMMUNICATION = "communication";
  static final String WAITING = "waiting";
  static final String BUSY = "busy";
  static final List<String> BUILT_IN = List.of(COMPUTE, NCCL, MPI, COMMUNICATION, WAITING, BUSY);

  /** The others only serve the summary, unless they are asked for. */
  static final List<String> SHOWN_UNASKED = List.of(COMPUTE, NCCL, MPI);

  private static final String KERNEL = "kernel";

  /** PyTorch's range around a whole step. */
  private static final String STEP_MARKER = "ProfilerStep";

  /** In this, PyTorch's main thread waits for its loader's worker processes. */
  private static final String LOADER_WAIT = "_MultiProcessingDataLoaderIter.__next__";

  /** A definition looks within these, so that no definitions can depend on each other. */
  private static final Categories UNDEFINED = new Categories();

  private final Map<String, List<Definition>> defined = new LinkedHashMap<>();

  private record Definition(@Nullable String within, Predicate<String> ofName) {
    boolean holds(String category, String range, boolean hasKernels) {
      return (within == null
              || within.equalsIgnoreCase(category)
              || UNDEFINED.holds(within, category, range, hasKernels))
          && ofName.test(range);
    }
  }

  /**
   * Takes the place of what the name meant; further definitions of it add.
   *
   * @param within a category as sent or as built in; null for all ranges
   */
  public void define(String name, @Nullable String within, Predicate<String> ofName) {
    defined.computeIfAbsent(name, unused -> new ArrayList<>()).add(new Definition(within, ofName));
  }

  Set<String> defined() {
    return defined.keySet();
  }

  /** Whether the name means more than the ranges that were sent under it. */
  boolean hasRule(String name) {
    return defined.containsKey(name) || BUILT_IN.contains(name);
  }

  /** The ranges of one rank that a name stands for. */
  List<Track> select(String name, List<Track> tracks) {
    boolean hasKernels = hasKernels(tracks);
    return tracks.stream()
        .map(track -> track.keeping(range -> holds(name, track.category(), range, hasKernels)))
        .filter(track -> track.size() > 0)
        .toList();
  }

  static boolean hasKernels(List<Track> tracks) {
    return tracks.stream().anyMatch(track -> isKernel(track.category()));
  }

  static boolean isGloo(String range) {
    return range.startsWith("gloo:");
  }

  private boolean holds(String name, String category, String range, boolean hasKernels) {
    List<Definition> definitions = defined.get(name);
    if (definitions != null) {
      return definitions.stream().anyMatch(one -> one.holds(category, range, hasKernels));
    }
    Predicate<String> in = other -> holds(other, category, range, hasKernels);
    return category.equals(name)
        || switch (name) {
          case NCCL -> isKernel(category) && Activity.isNcclKernel(range);
          case MPI -> MpiCalls.includes(range);
          case COMMUNICATION -> in.test(NCCL) || in.test(MPI) || isGloo(range);
          case WAITING ->
              in.test(COMMUNICATION)
                  || (!isKernel(category) && Activity.ofRegion(range).waits())
                  || range.contains(LOADER_WAIT);
          case COMPUTE -> isKernel(category) && !in.test(NCCL) && !in.test(COMMUNICATION);
          // A GPU's host has some range open nearly always, which would hide all idleness.
          case BUSY ->
              in.test(COMPUTE)
                  || ((!hasKernels || isKernel(category))
                      && !in.test(WAITING)
                      && !range.startsWith(STEP_MARKER));
          default -> false;
        };
  }

  /** Older releases of PyTorch write it with a capital. */
  private static boolean isKernel(String category) {
    return category.equalsIgnoreCase(KERNEL);
  }
}
