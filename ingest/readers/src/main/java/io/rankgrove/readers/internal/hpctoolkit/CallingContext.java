package io.rankgrove.readers.internal.hpctoolkit;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A place in the program, named as Hatchet names it.
 *
 * @param annotations its type, and as far as they are known its file, line and module
 */
record CallingContext(String label, Map<String, String> annotations) {
  static CallingContext function(String name, String file, long line, String module) {
    return of(name, "function", file, line, module);
  }

  static CallingContext loop(String file, long line) {
    return of("Loop@" + baseName(file) + ":" + line, "loop", file, line, "");
  }

  static CallingContext statement(String file, long line) {
    return of(baseName(file) + ":" + line, "statement", file, line, "");
  }

  static CallingContext instruction(String module, long offset) {
    return of(baseName(module) + "@0x" + Long.toHexString(offset), "instruction", "", 0, module);
  }

  /** Returns its position. */
  int addTo(Shape.Builder tree, int parent, Limits limits) {
    return addTo(tree, parent, limits, UnaryOperator.identity());
  }

  /** The same under another key than the usual one. */
  int addTo(Shape.Builder tree, int parent, Limits limits, UnaryOperator<Node> rekey) {
    limits.check(Limit.NODES, tree.size() + 1L, "the node count so far");
    limits.check(Limit.LABEL_BYTES, label.length(), "a label's size");
    Node node = Node.under(tree.parentNode(parent), label, Map.of(), annotations);
    limits.check(Limit.DEPTH, node.depth() + 1L, "the depth reached so far");
    return tree.add(parent, rekey.apply(node));
  }

  private static CallingContext of(
      String label, String type, String file, long line, String module) {
    Map<String, String> annotations = new HashMap<>(Map.of("type", type, "module", module));
    // Code without a source file has its module's name there, in square brackets.
    if (!file.isEmpty() && !file.startsWith("[")) {
      annotations.putAll(Map.of("file", file, "line", Long.toString(line)));
    }
    annotations.values().removeIf(String::isEmpty);
    return new CallingContext(label, Map.copyOf(annotations));
  }

  private static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
