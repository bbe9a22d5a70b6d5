package io.rankgrove.readers.internal.jfr;

import io.rankgrove.readers.internal.StableNames;
import io.rankgrove.readers.internal.calls.Callee;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Names the frames of one chunk's stack traces. */
final class FrameNames {
  /** The outer frames of a trace past the recorder's depth are lost, so it has no true root. */
  private static final Callee TRUNCATED = Callee.named("[truncated]");

  private static final String UNKNOWN = "[unknown]";

  /** How the descriptors end that async-profiler makes up for native and kernel functions. */
  private static final String NO_JAVA_METHOD = ")L;";

  private final Map<Long, Callee> methods = new HashMap<>();

  /** Outermost first. */
  List<Callee> stack(@Nullable Struct trace) {
    List<Callee> stack = new ArrayList<>();
    if (trace != null) {
      for (Struct frame : trace.structs("frames")) {
        stack.add(
            methods.computeIfAbsent(frame.key("method"), key -> callee(frame.struct("method"))));
      }
      if (trace.number("truncated") != 0) {
        stack.add(TRUNCATED);
      }
    }
    Collections.reverse(stack);
    return stack;
  }

  private static Callee callee(@Nullable Struct method) {
    if (method == null) {
      return Callee.named(UNKNOWN);
    }
    Struct owner = method.struct("type");
    String type = owner == null ? "" : owner.text("name").replace('/', '.');
    String name = method.text("name").isEmpty() ? UNKNOWN : method.text("name");
    return type.isEmpty() || method.text("descriptor").endsWith(NO_JAVA_METHOD)
        ? Callee.function(name, Map.of("module", type))
        : Callee.function(StableNames.of(type + "." + name), Map.of());
  }
}
