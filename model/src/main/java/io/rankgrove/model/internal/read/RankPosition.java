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
      Load load =
          switch (activity) {
            // A child process ends without any other rank, so waiting for it is no hang.
            case CHILD_WAIT -> Load.WORK;
            // No GPU computes one backward pass for as long as a hang must last.
            case GPU_BACKWARD -> Load.WAITING;
            default -> activity.load();
          };
      return new Site(path.stream().map(Node::name).toList(), call.name(), load);
    }
  }

  public boolean mayWait() {
    return load != Load.WORK;
  }

  /** Whether it may be sending, in its call or by a request that is under way. */
  public boolean maySend() {
    return callName.matches("MPI_(Send|[BRS]send)(_c)?") || mayHavePending("send");
  }

  /** The same for receiving. A probe receives nothing, but waits for a send too. */
  public boolean mayReceive() {
    return callName.matches("MPI_(Recv|I?[Mm]?[Pp]robe)(_c)?") || mayHavePending("receive");
  }

  /** A wait is for requests, also where its recorder does not say of which kind. */
  public boolean hasRequests() {
    return !call.pending().isEmpty() || callName.matches("MPI_(Wait|Test).*");
  }

  private boolean mayHavePending(String kind) {
    return call.pending().isEmpty() ? hasRequests() : call.pending().contains(kind);
  }

  /** The one rank that it waits for, or {@link #NO_PEER}. */
  public int peer() {
    return call.peer().matches("\\d{1,9}") ? Integer.parseInt(call.peer()) : NO_PEER;
  }
}
