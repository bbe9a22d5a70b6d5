package io.rankgrove.readers.internal.jfr;

import static java.util.Objects.requireNonNullElse;

import io.rankgrove.readers.internal.calls.Callee;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;

/** Gives the frames of stack traces names that are the same in every JVM. */
final class FrameNames {
  /** The outer frames of a trace past the recorder's depth are lost, so it has no true root. */
  private static final Callee TRUNCATED = Callee.named("[truncated]");

  /** The serial number and the address in the name of a lambda's class or another hidden one. */
  private static final Pattern GENERATED_SUFFIX =
      Pattern.compile("(?<=\\$\\$Lambda).*|[+./]0x\\p{XDigit}{8}.*");

  /** How the descriptors end that async-profiler makes up for native and kernel functions. */
  private static final String NO_JAVA_METHOD = ")L;";

  /** The parser shares a method among the events of a chunk, and drops it with the chunk. */
  private final Map<RecordedMethod, Callee> methods = new WeakHashMap<>();

  /** Outermost first. */
  List<Callee> stack(RecordedStackTrace trace) {
    List<Callee> stack = new ArrayList<>();
    for (RecordedFrame frame : trace.getFrames()) {
      RecordedMethod method = frame.getMethod();
      stack.add(
          method == null
              ? Callee.named("[unknown]")
              : methods.computeIfAbsent(method, FrameNames::callee));
    }
    if (trace.isTruncated()) {
      stack.add(TRUNCATED);
    }
    Collections.reverse(stack);
    return stack;
  }

  private static Callee callee(RecordedMethod method) {
    String type =
        method.getType() == null ? "" : requireNonNullElse(method.getType().getName(), "");
    String name = requireNonNullElse(method.getName(), "[unknown]");
    if (type.isEmpty() || requireNonNullElse(method.getDescriptor(), "").endsWith(NO_JAVA_METHOD)) {
      return Callee.function(name, Map.of("module", type));
    }
    return Callee.function(GENERATED_SUFFIX.matcher(type).replaceFirst("") + "." + name, Map.of());
  }
}
