package io.rankgrove.model.time;

import io.rankgrove.model.Internal;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * A set of instants, as ranges that are sorted, not empty and do not touch. Immutable. Every
 * operation takes time and memory in proportion to the number of ranges.
 */
public final class RangeSet {
  public static final RangeSet EMPTY = new RangeSet(new long[0], new long[0], 0);

  private final long[] starts;
  private final long[] ends;

  private RangeSet(long[] starts, long[] ends, int size) {
    this.starts = size == starts.length ? starts : Arrays.copyOf(starts, size);
    this.ends = size == ends.length ? ends : Arrays.copyOf(ends, size);
  }

  /** The instants inside at least one of the windows. */
  public static RangeSet of(Collection<Window> windows) {
    return unite(
        windows.stream().mapToLong(Window::startNs).toArray(),
        windows.stream().mapToLong(Window::endNs).toArray());
  }

  /** The instants inside at least one range of the tracks. */
  public static RangeSet union(List<Track> tracks) {
    return unite(joined(tracks, track -> track.starts), joined(tracks, track -> track.ends));
  }

  /** The instants that are in both sets. Ranges that only touch have none in common. */
  public RangeSet overlap(RangeSet other) {
    long[] commonStarts = new long[size() + other.size()];
    long[] commonEnds = new long[commonStarts.length];
    int size = 0;
    for (int mine = 0, theirs = 0; mine < size() && theirs < other.size(); ) {
      commonStarts[size] = Math.max(starts[mine], other.starts[theirs]);
      commonEnds[size] = Math.min(ends[mine], other.ends[theirs]);
      size += commonStarts[size] < commonEnds[size] ? 1 : 0;
      if (ends[mine] < other.ends[theirs]) {
        mine++;
      } else {
        theirs++;
      }
    }
    return new RangeSet(commonStarts, commonEnds, size);
  }

  /** The instants that are in this set and not in the other. */
  @Internal
  public RangeSet minus(RangeSet other) {
    int gaps = other.size() + 1;
    long[] gapStarts = new long[gaps];
    long[] gapEnds = Arrays.copyOf(other.starts, gaps);
    gapStarts[0] = Long.MIN_VALUE;
    System.arraycopy(other.ends, 0, gapStarts, 1, other.size());
    gapEnds[gaps - 1] = Long.MAX_VALUE;
    return overlap(new RangeSet(gapStarts, gapEnds, gaps));
  }

  /** The number of ranges. */
  public int size() {
    return starts.length;
  }

  public long startNs(int range) {
    return starts[range];
  }

  public long endNs(int range) {
    return ends[range];
  }

  /** The total length of the ranges. */
  public long lengthNs() {
    long length = 0;
    for (int i = 0; i < size(); i++) {
      length += ends[i] - starts[i];
    }
    return length;
  }

  /** From the first start to the last end. */
  public Window extent() {
    return size() == 0 ? Window.NONE : new Window(starts[0], ends[size() - 1]);
  }

  /** The first range that ends after an instant, or {@link #size} if none does. */
  int firstEndingAfter(long timeNs) {
    int found = Arrays.binarySearch(ends, timeNs);
    return found < 0 ? -found - 1 : found + 1;
  }

  /**
   * How many ranges hold an instant depends only on how many have started and how many have ended,
   * so starts and ends can be sorted apart. There is a gap where the nth end is before the next
   * start.
   */
  private static RangeSet unite(long[] anyStarts, long[] anyEnds) {
    long[] starts = TimeSort.sorted(anyStarts);
    long[] ends = TimeSort.sorted(anyEnds);
    int size = 0;
    int first = 0;
    for (int i = 0; i < starts.length; i++) {
      if (i + 1 == starts.length || ends[i] < starts[i + 1]) {
        if (starts[first] < ends[i]) {
          starts[size] = starts[first];
          ends[size++] = ends[i];
        }
        first = i + 1;
      }
    }
    return new RangeSet(starts, ends, size);
  }

  private static long[] joined(List<Track> tracks, Function<Track, long[]> field) {
    long[] all = new long[Math.toIntExact(tracks.stream().mapToLong(Track::size).sum())];
    int at = 0;
    for (Track track : tracks) {
      System.arraycopy(field.apply(track), 0, all, at, track.size());
      at += track.size();
    }
    return all;
  }
}
