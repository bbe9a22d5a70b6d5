package io.rankgrove.model.internal.read;

import io.rankgrove.model.Node;
import io.rankgrove.model.internal.tree.Activity;
import io.rankgrove.model.internal.tree.Load;
import io.rankgrove.model.internal.tree.SampledNodes;
import java.util.List;

/**
 * Where the synchronising thread of an unfinished rank was when it last sent.
 *
 * @param callName the call in which it waits, or else its innermost function outside the runtime
 * @param stayedMs for how long, at least, it had been in that one call
 * @param heardMs when that news arrived, since the epoch
 * @param silent whether other ranks have been heard from long after it
 */
public record RankPosition(
    int rank,
    List<String> path,
    String callName,
    Load load,
    long stayedMs,
    long heardMs,
    boolean silent,
    OpenCall call) {
  public static final int NO_PEER = -1;

  /** What the ranks on one path have in common. */
  record Site(List<String> path, String callName, Load load) {
    static Site of(List<Node> path) {
      Activity activity = Activity.WORK;
      Node call = path.get(0);
      for (Node node : path) {
        if (activity.load() != Load.WAITING && !SampledNodes.isRuntime(node)) {
          call = node;
        }
        activity = Activity.of(node, activity);
      }
      // A child process ends without any other rank, so waiting for it is no hang.
      Load load = activity == Activity.CHILD_WAIT ? Load.WORK : activity.load();
      return new Site(path.stream().map(Node::name).toList(), call.name(), load);
    }
  }

  public boolean mayWait() {
    return load != Load.WORK;
  }

  /** Whether its call may be waiting for a send of its own. */
  public boolean sends() {
    return waitsForRequests() ? hasPending("send") : callName.matches("MPI_(Send|[BRS]send)(_c)?");
  }

  /** The same for a receive. A probe receives nothing, but waits for a message too. */
  public boolean receives() {
    return waitsForRequests()
        ? hasPending("receive")
        : callName.matches("MPI_(Recv|I?[Mm]?[Pp]robe)(_c)?");
  }

  /** Whether it may have a request under way to {@code send} or to {@code receive}. */
  public boolean hasPending(String kind) {
    return call.pending().isEmpty() ? waitsForRequests() : call.pending().contains(kind);
  }

  private boolean waitsForRequests() {
    return callName.startsWith("MPI_Wait") || callName.startsWith("MPI_Test");
  }

  /** The one rank that it waits for, or {@link #NO_PEER}. */
  public int peer() {
    return call.peer().matches("\\d{1,9}") ? Integer.parseInt(call.peer()) : NO_PEER;
  }
}
