package io.rankgrove.client;

import io.rankgrove.model.time.Track;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * When one thread was in its chosen regions since the last flush. The thread and the flusher share
 * a lock, which the flusher holds only to take the arrays away.
 */
final class RangeLog {
  /** Past this many, a call lengthens its path's latest range, which keeps the total time right. */
  static final int MAX_RANGES = 65_536;

  private static final long[] NO_EDGES = {};

  private final List<Calls> paths = new ArrayList<>();
  private int ranges;

  /** The calls of one path. */
  final class Calls {
    private final String category;
    private final String label;

    /** Start, end, start, end and so on. */
    private long[] edges = NO_EDGES;

    private int size;
    private boolean open;
    private long openFromNs;

    private Calls(String category, String label) {
      this.category = category;
      this.label = label;
    }

    void begin(long nowNs) {
      synchronized (RangeLog.this) {
        open = true;
        openFromNs = nowNs;
      }
    }

    void end(long nowNs) {
      synchronized (RangeLog.this) {
        addUpTo(nowNs);
        open = false;
      }
    }

    private void addUpTo(long ns) {
      if (ns <= openFromNs) {
        return;
      }
      if (size > 0 && ranges >= MAX_RANGES) {
        edges[size - 1] += ns - openFromNs;
      } else {
        edges = size < edges.length ? edges : Arrays.copyOf(edges, Math.max(8, 2 * size));
        edges[size++] = openFromNs;
        edges[size++] = ns;
        ranges++;
      }
      openFromNs = ns;
    }
  }

  private record Taken(Calls path, long[] edges, int size) {}

  synchronized Calls follow(String category, String label) {
    Calls calls = new Calls(category, label);
    paths.add(calls);
    return calls;
  }

  /** A track per category. A call that is still open is given up to now, and goes on from there. */
  List<Track> take(long nowNs, long clockToEpochNs) {
    Map<String, Track.Builder> tracks = new LinkedHashMap<>();
    for (Taken taken : takeEdges(nowNs)) {
      Track.Builder track = tracks.computeIfAbsent(taken.path.category, Track::builder);
      for (int at = 0; at < taken.size; at += 2) {
        track.add(
            taken.edges[at] + clockToEpochNs,
            taken.edges[at + 1] + clockToEpochNs,
            taken.path.label);
      }
    }
    return tracks.values().stream().map(Track.Builder::build).toList();
  }

  private synchronized List<Taken> takeEdges(long nowNs) {
    List<Taken> taken = new ArrayList<>();
    for (Calls calls : paths) {
      if (calls.open) {
        calls.addUpTo(nowNs);
      }
      if (calls.size > 0) {
        taken.add(new Taken(calls, calls.edges, calls.size));
        calls.edges = NO_EDGES;
        calls.size = 0;
      }
    }
    ranges = 0;
    return taken;
  }
}
