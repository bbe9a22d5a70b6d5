package io.rankgrove.model.time;

import io.rankgrove.model.Internal;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Ranges as they look when time is sampled at the multiples of a power of two: each start and end
 * moves up to the next one. A range is then kept with the probability of its length, so that
 * lengths stay right on average, where joining neighbours across gaps would inflate them. Sampling
 * commutes with union, overlap and load, and sampling again more coarsely is the same as having
 * done so at first.
 *
 * @param resolutionNs the distance between samples; 1 loses nothing
 */
@Internal
public record Sampled(List<Track> tracks, long resolutionNs) {
  /**
   * Samples at the finest resolution, from the one given up, that leaves at most so many ranges.
   */
  public static Sampled of(List<Track> tracks, long finestNs, long mostRanges) {
    Map<Kind, Edges> kinds = new LinkedHashMap<>();
    for (Track track : tracks) {
      for (int i = 0; i < track.size(); i++) {
        kinds
            .computeIfAbsent(
                new Kind(track.category(), track.stream(), track.name(i), track.weight(i)),
                kind -> new Edges())
            .add(track.startNs(i), track.endNs(i));
      }
    }
    kinds.values().forEach(Edges::sort);
    long resolutionNs = finestNs;
    while (sample(kinds.values(), resolutionNs) > mostRanges) {
      if (resolutionNs == Window.TIME_LIMIT_NS) {
        return new Sampled(List.of(), resolutionNs);
      }
      resolutionNs *= 2;
    }
    return new Sampled(toTracks(kinds), resolutionNs);
  }

  private static long sample(Collection<Edges> kinds, long resolutionNs) {
    long left = 0;
    for (Edges edges : kinds) {
      edges.sample(resolutionNs);
      left += edges.size;
    }
    return left;
  }

  private static List<Track> toTracks(Map<Kind, Edges> kinds) {
    Map<List<String>, Track.Builder> tracks = new LinkedHashMap<>();
    kinds.forEach(
        (kind, edges) -> {
          for (int i = 0; i < edges.size; i++) {
            tracks
                .computeIfAbsent(
                    List.of(kind.category, kind.stream),
                    key -> Track.builder(kind.category, kind.stream))
                .add(edges.starts[i], edges.ends[i], kind.name, kind.weight);
          }
        });
    return tracks.values().stream().map(Track.Builder::build).toList();
  }

  /** Ranges that no question can tell apart but by their times. */
  private record Kind(String category, String stream, String name, double weight) {}

  /** Starts and ends, each sorted. The nth of each make a range, whichever they came from. */
  private static final class Edges {
    long[] starts = new long[1];
    long[] ends = new long[1];
    int size;

    void add(long startNs, long endNs) {
      if (size == starts.length) {
        starts = Arrays.copyOf(starts, 2 * size);
        ends = Arrays.copyOf(ends, 2 * size);
      }
      starts[size] = startNs;
      ends[size++] = endNs;
    }

    void sort() {
      starts = TimeSort.sorted(Arrays.copyOf(starts, size));
      ends = TimeSort.sorted(Arrays.copyOf(ends, size));
    }

    /** A start and an end that fall on one instant cancel. */
    void sample(long resolutionNs) {
      int keptStarts = 0;
      int keptEnds = 0;
      for (int start = 0, end = 0; end < size; ) {
        long startNs = start < size ? roundedUp(starts[start], resolutionNs) : Long.MAX_VALUE;
        long endNs = roundedUp(ends[end], resolutionNs);
        start += startNs <= endNs ? 1 : 0;
        end += endNs <= startNs ? 1 : 0;
        if (startNs < endNs) {
          starts[keptStarts++] = startNs;
        } else if (endNs < startNs) {
          ends[keptEnds++] = endNs;
        }
      }
      size = keptEnds;
    }

    private static long roundedUp(long timeNs, long resolutionNs) {
      return Math.min((timeNs + resolutionNs - 1) & -resolutionNs, Window.TIME_LIMIT_NS - 1);
    }
  }
}
