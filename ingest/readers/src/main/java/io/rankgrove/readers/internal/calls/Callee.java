package io.rankgrove.readers.internal.calls;

import java.util.HashMap;
import java.util.Map;

/**
 * What a frame of a stack or a node of a call graph stands for.
 *
 * @param attributes what tells it from others with its label
 */
public record Callee(String label, Map<String, String> attributes) {
  public static final Callee NO_STACK = named("[no stack]");

  public static Callee named(String label) {
    return new Callee(label, Map.of());
  }

  /** Native code, by its binary's file name. Code without a symbol is named after that. */
  public static Callee inModule(String symbol, String path) {
    String module = path.substring(path.lastIndexOf('/') + 1);
    String unknown = module.startsWith("[") ? module : "[" + module + "]";
    String name = module.isEmpty() ? "[unknown]" : unknown;
    return function(symbol.isEmpty() ? name : symbol, Map.of("module", module));
  }

  /** A function with the attributes that are known of it: those that are not empty. */
  public static Callee function(String name, Map<String, String> known) {
    Map<String, String> attributes = new HashMap<>(known);
    attributes.values().removeIf(String::isEmpty);
    attributes.put("type", "function");
    return new Callee(name, Map.copyOf(attributes));
  }
}
