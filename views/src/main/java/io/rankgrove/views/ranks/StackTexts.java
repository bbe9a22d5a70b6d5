package io.rankgrove.views.ranks;

import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.internal.tree.SampledNodes;
import io.rankgrove.views.text.TextTable;
import java.util.ArrayList;
import java.util.List;

/** Shortens the paths of a sampled job, which are deep and have long names, for a terminal. */
final class StackTexts {
  private static final int LONGEST_NAME = 60;
  private static final int OUTER_NAMES = 3;
  private static final int INNER_NAMES = 9;

  private StackTexts() {}

  /** The end of a path, always with the function that called the runtime or the waiting call. */
  static String end(Graph graph, int node, boolean waiting) {
    int caller = node;
    while (graph.parent(caller) != Graph.NO_PARENT
        && (SampledNodes.isRuntime(graph.node(caller)) || (waiting && caller == node))) {
      caller = graph.parent(caller);
    }
    List<String> names = shortNames(graph.path(node));
    List<String> last = names.subList(graph.depth(caller), names.size());
    if (last.size() > 3) {
      last.subList(1, last.size() - 1).clear();
      last.add(1, "...");
    }
    String together = String.join(" > ", last);
    last.clear();
    names.add(together);
    return TextTable.path(names);
  }

  /** The end of a path that ends in a function. */
  static String end(List<String> path) {
    return TextTable.path(shortNames(path));
  }

  /** The outermost and the innermost names. */
  static String bothEnds(List<String> path) {
    List<String> names = shortNames(path);
    if (names.size() > OUTER_NAMES + INNER_NAMES + 1) {
      names.subList(OUTER_NAMES, names.size() - INNER_NAMES).clear();
      names.add(OUTER_NAMES, "...");
    }
    return String.join(" > ", names);
  }

  private static List<String> shortNames(List<String> path) {
    List<String> names = new ArrayList<>(path);
    names.replaceAll(name -> name.length() > LONGEST_NAME ? withoutTemplateArguments(name) : name);
    return names;
  }

  /** A name whose angle brackets do not pair, as in {@code operator<<}, stays whole. */
  private static String withoutTemplateArguments(String name) {
    StringBuilder kept = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < name.length() && depth >= 0; i++) {
      char next = name.charAt(i);
      if (depth == 0) {
        kept.append(next).append(next == '<' ? "...>" : "");
      }
      depth += next == '<' ? 1 : next == '>' ? -1 : 0;
    }
    return depth == 0 ? kept.toString() : name;
  }
}
