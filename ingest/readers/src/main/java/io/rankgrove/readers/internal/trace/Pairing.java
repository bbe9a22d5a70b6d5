package io.rankgrove.readers.internal.trace;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Gives a lane's begun ranges their ends. Begins and ends count in the order of time, and at equal
 * times in that of the file. An end closes the innermost open range of its name, or the innermost
 * of all if no range of the lane has that name.
 */
final class Pairing {
  private final Spans spans;
  private final BitSet unended = new BitSet();
  private final Set<String> names = new HashSet<>();
  private final Spans ends = new Spans();

  /** For each end, the number of ranges that stand before it in the file. */
  private final IntStream.Builder spansBefore = IntStream.builder();

  /** Both may still list ranges that were closed through the other. */
  private final Deque<Integer> open = new ArrayDeque<>();

  private final Map<String, Deque<Integer>> openByName = new HashMap<>();

  Pairing(Spans spans) {
    this.spans = spans;
  }

  void begin(int span) {
    unended.set(span);
    names.add(spans.kind(span).name());
  }

  void end(int operation, long timeNs, RangeKind kind) {
    ends.add(operation, timeNs, timeNs, kind);
    spansBefore.add(spans.size());
  }

  /** Returns the number of ends that close nothing. It can be called only once. */
  long pair() {
    if (ends.size() == 0) {
      return 0;
    }
    int[] begins = IntStream.of(spans.outermostFirst()).filter(unended::get).toArray();
    int[] before = spansBefore.build().toArray();
    int next = 0;
    int operation = 0;
    long unpaired = 0;
    for (int end : ends.outermostFirst()) {
      if (ends.operation(end) != operation) {
        operation = ends.operation(end);
        open.clear();
        openByName.clear();
      }
      String name = ends.kind(end).name();
      boolean isNamed = names.contains(name);
      Deque<Integer> candidates = isNamed ? openAs(name) : open;
      for (; next < begins.length && spans.operation(begins[next]) <= operation; next++) {
        int begin = begins[next];
        if (spans.operation(begin) == operation) {
          long leadNs = ends.startNs(end) - spans.startNs(begin);
          // The end of a range of no length may stand before its begin.
          boolean isNeeded = begin < before[end] || (isNamed && !hasOpen(candidates));
          if (leadNs < 0 || (leadNs == 0 && !isNeeded)) {
            break;
          }
          push(open, begin);
          push(openAs(spans.kind(begin).name()), begin);
        }
      }
      if (hasOpen(candidates)) {
        int span = candidates.pop();
        unended.clear(span);
        spans.setEnd(span, ends.startNs(end));
      } else {
        unpaired++;
      }
    }
    return unpaired;
  }

  private Deque<Integer> openAs(String name) {
    return openByName.computeIfAbsent(name, unused -> new ArrayDeque<>(1));
  }

  private void push(Deque<Integer> stack, int span) {
    dropClosed(stack);
    stack.push(span);
  }

  private boolean hasOpen(Deque<Integer> stack) {
    dropClosed(stack);
    return !stack.isEmpty();
  }

  private void dropClosed(Deque<Integer> stack) {
    while (!stack.isEmpty() && !unended.get(stack.element())) {
      stack.pop();
    }
  }
}
