package io.rankgrove.views.format.stacks;

import static java.util.Objects.requireNonNullElse;

import io.rankgrove.model.frame.Graph;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A graph's distinct functions, and each node's stack of them. A shared node stands under its first
 * caller, so that the stacks add up to a column's total.
 */
final class StackFrames {
  private static final Pattern LINE = Pattern.compile("\\d{1,9}");

  /** The file is empty and the line 0 if they are not known. */
  record Frame(String name, String file, int line) {}

  private final Graph graph;
  private final List<Frame> frames = new ArrayList<>();
  private final int[] frameOfNode;

  StackFrames(Graph graph) {
    this.graph = graph;
    frameOfNode = new int[graph.size()];
    Map<Frame, Integer> positions = new HashMap<>();
    for (int id = 0; id < graph.size(); id++) {
      String line = requireNonNullElse(graph.text(id, "line"), "");
      Frame frame =
          new Frame(
              graph.node(id).name(),
              requireNonNullElse(graph.text(id, "file"), ""),
              LINE.matcher(line).matches() ? Integer.parseInt(line) : 0);
      frameOfNode[id] = positions.computeIfAbsent(frame, unused -> frames.size());
      if (frameOfNode[id] == frames.size()) {
        frames.add(frame);
      }
    }
  }

  List<Frame> all() {
    return frames;
  }

  /** Positions in {@link #all}, outermost first. */
  int[] stackOf(int node) {
    int[] stack = new int[graph.depth(node) + 1];
    for (int at = stack.length - 1, id = node; at >= 0; at--, id = graph.parent(id)) {
      stack[at] = frameOfNode[id];
    }
    return stack;
  }
}
