package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Node;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** The activity of each node of a growing tree, worked out once. Not thread-safe. */
public final class Activities {
  /** The thread through which ranks wait for each other, unless a rank's calls show another. */
  public static final int MAIN_THREAD = 0;

  /** A thread with a smaller share of work only listens for messages. */
  private static final double LEAST_WORK = 0.01;

  private final CallTree tree;
  private final BitSet exchanges = new BitSet();
  private final BiFunction<Node, Activity, Activity> rule;
  private Activity[] byId = {};
  private int known;

  public Activities(CallTree tree) {
    this(tree, Activity::of);
  }

  private Activities(CallTree tree, BiFunction<Node, Activity, Activity> rule) {
    this.tree = tree;
    this.rule = rule;
  }

  /** In place of every rule, the chosen names wait, with all below them. */
  public static Activities waitingIn(CallTree tree, Predicate<String> names) {
    return new Activities(
        tree,
        (node, parent) ->
            parent.waits() || names.test(node.name()) ? Activity.RANK_WAIT : Activity.WORK);
  }

  public Activity of(int id) {
    if (id >= byId.length) {
      byId = Arrays.copyOf(byId, Math.max(tree.size(), 2 * byId.length));
    }
    for (; known <= id; known++) {
      int parent = tree.parent(known);
      Node node = tree.node(known);
      byId[known] = rule.apply(node, parent < 0 ? Activity.WORK : byId[parent]);
      if (byId[known].load() == Load.WAITING
          && !node.isSampled()
          && !MpiCalls.isSetUp(node.name())) {
        exchanges.set(known);
      }
    }
    return byId[id];
  }

  /**
   * Whether it is an exact call that waits for other ranks. Set-up is none, since a main thread may
   * start and end MPI, and leave all exchanges to another thread.
   */
  public boolean isExchange(int id) {
    return of(id).load() == Load.WAITING && exchanges.get(id);
  }

  /** Takes ascending ids, and skips those between two exchanges unread. */
  public boolean hasExchange(int[] ids) {
    if (ids.length > 0) {
      of(ids[ids.length - 1]);
    }
    for (int at = 0; at < ids.length; ) {
      int exchange = exchanges.nextSetBit(ids[at]);
      int found = exchange < 0 ? -ids.length - 1 : Arrays.binarySearch(ids, exchange);
      if (found >= 0) {
        return true;
      }
      at = -found - 1;
    }
    return false;
  }

  /** Whether a thread with exchanges can stand for a rank whose main thread has none. */
  public static boolean doesMoreThanListen(double work, double total) {
    return work > LEAST_WORK * total;
  }

  /**
   * Whether threads that only listen stand for their ranks too. They do where at least as many
   * ranks work on such a thread, since they are then masters or idle workers.
   */
  public static boolean takesListeners(int workingRanks, int listeningRanks) {
    return listeningRanks > 0 && workingRanks >= listeningRanks;
  }
}
