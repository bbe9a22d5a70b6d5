package io.rankgrove.client.internal.sampling;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What was seen of one thread between two flushes. Guarded by its {@link ThreadSamples}. */
final class SampleBatch {
  final Map<SampledRegion, Map<FrameNode, Tally>> tallies = new HashMap<>();

  /** For how long the thread was alive. */
  long wallNs;

  @Nullable FrameNode latest;
  private long latestNs;

  static final class Tally {
    /** JFR's samples of Java code, which share the time that is not otherwise known. */
    int shares;

    /** The time for which the thread was seen blocked or in native code. */
    long seenNs;

    int samples;
  }

  Tally at(FrameNode frame, long timeNs) {
    if (latest == null || timeNs - latestNs >= 0) {
      latest = frame;
      latestNs = timeNs;
    }
    return tallies
        .computeIfAbsent(frame.region, region -> new LinkedHashMap<>())
        .computeIfAbsent(frame, unused -> new Tally());
  }
}
