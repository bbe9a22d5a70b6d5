package io.rankgrove.readers.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Counts what a reader leaves out or must complete, by reason, for one warning. */
public final class LeftOut {
  private final Map<String, Tally> byReason = new LinkedHashMap<>();

  private static final class Tally {
    final String first;
    long count;

    Tally(String first) {
      this.first = first;
    }
  }

  /** The reason is a clause such as "ends without a start are left out". */
  public void count(String reason, long count) {
    if (count > 0) {
      byReason.computeIfAbsent(reason, unused -> new Tally("")).count += count;
    }
  }

  /** Counts one. The first is described, so that it can be found in the file. */
  public void count(String reason, Supplier<String> description) {
    byReason.computeIfAbsent(reason, unused -> new Tally(" (first " + description.get() + ")"))
        .count++;
  }

  public boolean isEmpty() {
    return byReason.isEmpty();
  }

  /** Call it before the file's first tree. The subject is such as "the trace of rank 3". */
  public void warn(String subject, FragmentMaker out) {
    if (!isEmpty()) {
      out.warn("in " + ReadErrors.oneLine(subject) + ", " + this);
    }
  }

  @Override
  public String toString() {
    return byReason.entrySet().stream()
        .map(entry -> entry.getKey() + ": " + entry.getValue().count + entry.getValue().first)
        .map(ReadErrors::oneLine)
        .collect(Collectors.joining("; "));
  }
}
