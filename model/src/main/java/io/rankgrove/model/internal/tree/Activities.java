package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Node;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** The activity of each node of a growing tree, worked out once. Not thread-safe. */
public final class Activities {
  /** The thread through which ranks wait for each other, unless a rank's calls show another. */
  public static final int MAIN_THREAD = 0;

  private final CallTree tree;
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
      byId[known] = rule.apply(tree.node(known), parent < 0 ? Activity.WORK : byId[parent]);
    }
    return byId[id];
  }
}
