package io.rankgrove.client.internal.sampling;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** One call path of a thread's regions, or the time outside them, with the frames below it. */
public final class SampledRegion {
  /** The time of visits that were too short to tell a sample's region. Only its thread adds. */
  final AtomicLong briefNs = new AtomicLong();

  final FrameNode top = new FrameNode(this, null, "");

  /** The stack at the region's first entry. Taking it at every entry would cost microseconds. */
  private final List<String> entryStack;

  private long reportedBriefNs;
  private double owedSeconds;

  SampledRegion(List<String> entryStack) {
    this.entryStack = entryStack;
  }

  /** The frames of a stack that were not there when the region was entered. */
  List<String> framesBelow(List<String> stack) {
    int shared = 0;
    while (shared < Math.min(stack.size(), entryStack.size())
        && stack.get(shared).equals(entryStack.get(shared))) {
      shared++;
    }
    List<String> rest = stack.subList(shared, stack.size());
    // Another caller may have led to the method that enters the region.
    return shared == entryStack.size()
        ? rest
        : rest.subList(rest.indexOf(entryStack.get(entryStack.size() - 1)) + 1, rest.size());
  }

  long takeBriefNs() {
    long before = reportedBriefNs;
    reportedBriefNs = briefNs.get();
    return reportedBriefNs - before;
  }

  /** A region and its children are read a moment apart, so what is negative waits for more. */
  double withoutDebt(double seconds) {
    double balance = seconds - owedSeconds;
    owedSeconds = Math.max(0, -balance);
    return Math.max(0, balance);
  }
}
