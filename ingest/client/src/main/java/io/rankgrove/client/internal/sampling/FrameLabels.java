package io.rankgrove.client.internal.sampling;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;

/**
 * Turns stacks into labels such as {@code com.example.Solver.sweep}, outermost first. Frames that
 * the JVM generates are left out: their names differ between ranks, and only some sources of stacks
 * have them. An instance is for one thread.
 */
final class FrameLabels {
  static final int MAX_DEPTH = 512;

  /** The outer frames of a deeper stack are lost, so it has no true root. */
  private static final String TRUNCATED = "[truncated]";

  private static final String HIDDEN = "";

  /** The parser shares a method among the events of a chunk, and drops it with the chunk. */
  private final Map<RecordedMethod, String> methods = new WeakHashMap<>();

  List<String> of(RecordedStackTrace trace) {
    List<String> labels = new ArrayList<>();
    for (RecordedFrame frame : trace.getFrames()) {
      RecordedMethod method = frame.getMethod();
      if (method != null && method.getType() != null) {
        labels.add(methods.computeIfAbsent(method, m -> label(m.getType().getName(), m.getName())));
      }
    }
    return outermostFirst(labels, trace.isTruncated());
  }

  static List<String> of(StackTraceElement[] stack) {
    List<String> labels = new ArrayList<>();
    for (StackTraceElement frame : stack) {
      labels.add(label(frame.getClassName(), frame.getMethodName()));
    }
    return outermostFirst(labels, stack.length >= MAX_DEPTH);
  }

  private static List<String> outermostFirst(List<String> labels, boolean truncated) {
    labels.removeIf(HIDDEN::equals);
    while (!labels.isEmpty() && labels.get(labels.size() - 1).startsWith("java.lang.Thread.run")) {
      labels.remove(labels.size() - 1);
    }
    if (truncated) {
      labels.add(TRUNCATED);
    }
    Collections.reverse(labels);
    return labels;
  }

  private static String label(String type, String method) {
    boolean generated =
        type.contains("$$Lambda")
            || type.contains("/0x")
            || type.contains(".0x")
            || type.contains("+0x")
            || type.startsWith("java.lang.invoke.")
            || type.startsWith("jdk.internal.reflect.");
    return generated ? HIDDEN : type + "." + method;
  }
}
