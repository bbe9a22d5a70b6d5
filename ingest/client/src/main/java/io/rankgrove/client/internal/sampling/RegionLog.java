package io.rankgrove.client.internal.sampling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Which region a thread was in during the last seconds, since JFR delivers a sample about a second
 * after taking it. Only the thread itself writes; any may ask.
 */
public final class RegionLog {
  /** A sample's time is no more exact than this. */
  private static final long SHORTEST_NS = 100_000;

  /** Between three and six seconds of the shortest visits. */
  private static final int MOST_VISITS = 1 << 16;

  private static final long KEPT_NS = 10_000_000_000L;

  final SampledRegion outside = new SampledRegion(List.of());

  private final AtomicReference<SampledRegion> current = new AtomicReference<>(outside);
  private final AtomicLong sinceNs;
  private final List<Visit> visits = new ArrayList<>();
  private final Map<List<String>, List<String>> entryStacks = new HashMap<>();

  private record Visit(long startNs, long endNs, SampledRegion region) {}

  RegionLog(long nowNs) {
    sinceNs = new AtomicLong(nowNs);
  }

  /** For a path that the calling thread enters for the first time, through this method. */
  public SampledRegion newRegion(Class<?> type, String method) {
    StackTraceElement[] stack = new Throwable().getStackTrace();
    int inner = 0;
    while (inner < stack.length
        && !(stack[inner].getClassName().equals(type.getName())
            && stack[inner].getMethodName().equals(method))) {
      inner++;
    }
    List<String> callers =
        FrameLabels.of(Arrays.copyOfRange(stack, Math.min(inner + 1, stack.length), stack.length));
    callers.replaceAll(String::intern);
    return new SampledRegion(entryStacks.computeIfAbsent(callers, same -> same));
  }

  /** From now on the innermost region is this one, or none. */
  public void move(long nowNs, @Nullable SampledRegion region) {
    SampledRegion left = current.getPlain();
    long startNs = sinceNs.getPlain();
    if (nowNs - startNs < SHORTEST_NS) {
      left.briefNs.setRelease(left.briefNs.getPlain() + nowNs - startNs);
    } else {
      keep(new Visit(startNs, nowNs, left));
    }
    sinceNs.setRelease(nowNs);
    current.setRelease(region == null ? outside : region);
  }

  /** Null if the visit was too short, or too long ago. */
  @Nullable SampledRegion regionAt(long timeNs) {
    SampledRegion latest = current.get();
    return timeNs - sinceNs.get() >= 0 ? latest : find(timeNs);
  }

  private synchronized void keep(Visit visit) {
    visits.add(visit);
    int half = visits.size() / 2;
    if (visits.size() >= MOST_VISITS || visit.endNs - visits.get(half).endNs > KEPT_NS) {
      visits.subList(0, half).clear();
    }
  }

  private synchronized @Nullable SampledRegion find(long timeNs) {
    for (int low = 0, high = visits.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      Visit visit = visits.get(middle);
      if (timeNs - visit.startNs < 0) {
        high = middle;
      } else if (timeNs - visit.endNs >= 0) {
        low = middle + 1;
      } else {
        return visit.region;
      }
    }
    return null;
  }
}
