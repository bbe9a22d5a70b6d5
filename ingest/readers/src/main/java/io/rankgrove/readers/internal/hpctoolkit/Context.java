package io.rankgrove.readers.internal.hpctoolkit;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import java.util.HashMap;
import java.util.Map;

/**
 * A place in the program, named as Hatchet names it.
 *
 * @param annotations its type, and as far as they are known its file, line and module
 */
record Context(String label, Map<String, String> annotations) {
  static Context function(String name, String file, long line, String module) {
    return of(name, "function", file, line, module);
  }

  static Context loop(String file, long line) {
    return of("Loop@" + baseName(file) + ":" + line, "loop", file, line, "");
  }

  static Context statement(String file, long line) {
    return of(baseName(file) + ":" + line, "statement", file, line, "");
  }

  static Context instruction(String module, long offset) {
    return of(baseName(module) + "@0x" + Long.toHexString(offset), "instruction", "", 0, module);
  }

  /** Returns its position. */
  int addTo(Shape.Builder tree, int parent, Limits limits) {
    limits.check(Limit.NODES, tree.size() + 1L, "the node count so far");
    limits.check(Limit.LABEL_BYTES, label.length(), "a label's size");
    int position = tree.add(parent, label, Map.of(), annotations);
    int depth = requireNonNull(tree.parentNode(position)).depth();
    limits.check(Limit.DEPTH, depth + 1L, "the depth reached so far");
    return position;
  }

  private static Context of(String label, String type, String file, long line, String module) {
    Map<String, String> annotations = new HashMap<>(Map.of("type", type, "module", module));
    // Code without a source file has its module's name there, in square brackets.
    if (!file.isEmpty() && !file.startsWith("[")) {
      annotations.putAll(Map.of("file", file, "line", Long.toString(line)));
    }
    annotations.values().removeIf(String::isEmpty);
    return new Context(label, Map.copyOf(annotations));
  }

  private static String baseName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
