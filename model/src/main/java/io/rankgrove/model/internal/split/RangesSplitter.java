package io.rankgrove.model.internal.split;

import io.rankgrove.model.SequenceStamp;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Cuts ranges into self-contained parts of a bounded size. */
public final class RangesSplitter {
  /** The most that Avro takes for two times, a weight and a name's index. */
  private static final int RANGE_BYTES = 33;

  /** The most that it takes for the lengths of a track's arrays, or for that of a text. */
  private static final int LENGTH_BYTES = 40;

  private final int targetBytes;
  private final List<List<Track>> parts = new ArrayList<>();
  private List<Track> part = new ArrayList<>();
  private long partBytes;

  private RangesSplitter(int targetBytes) {
    this.targetBytes = targetBytes;
  }

  /** The parts of a record, each with the whole window. One that is a part already stays. */
  public static List<TimeRanges> split(TimeRanges ranges, int targetBytes) {
    SequenceStamp whole = ranges.stamp();
    if (whole.partCount() > 1) {
      return List.of(ranges);
    }
    List<List<Track>> parts = split(ranges.tracks(), targetBytes);
    List<TimeRanges> records = new ArrayList<>();
    for (int i = 0; i < parts.size(); i++) {
      SequenceStamp stamp =
          new SequenceStamp(whole.sender(), whole.sequence(), i, parts.size(), whole.cumulative());
      records.add(new TimeRanges(ranges.job(), stamp, ranges.window(), parts.get(i)));
    }
    return records;
  }

  /** At least one part. Each passes the target by one range and its texts at most. */
  public static List<List<Track>> split(List<Track> tracks, int targetBytes) {
    RangesSplitter splitter = new RangesSplitter(targetBytes);
    tracks.forEach(splitter::add);
    splitter.parts.add(splitter.part);
    return splitter.parts;
  }

  private void add(Track track) {
    int from = 0;
    do {
      if (partBytes >= targetBytes) {
        parts.add(part);
        part = new ArrayList<>();
        partBytes = 0;
      }
      int to = fill(track, from);
      part.add(slice(track, from, to));
      from = to;
    } while (from < track.size());
  }

  /** Counts ranges into the part until it is full, and returns the first that is left. */
  private int fill(Track track, int from) {
    partBytes += 2 * bytes(track.category()) + bytes(track.stream());
    BitSet named = new BitSet();
    int to = from;
    for (; to < track.size() && (to == from || partBytes < targetBytes); to++) {
      partBytes += RANGE_BYTES + (named.get(track.nameIndex(to)) ? 0 : bytes(track.name(to)));
      named.set(track.nameIndex(to));
    }
    return to;
  }

  private static Track slice(Track track, int from, int to) {
    if (to - from == track.size()) {
      return track;
    }
    Track.Builder slice = Track.builder(track.category(), track.stream());
    for (int i = from; i < to; i++) {
      slice.add(track.startNs(i), track.endNs(i), track.name(i), track.weight(i));
    }
    return slice.build();
  }

  /** UTF-8 takes at most three bytes for a char. */
  private static long bytes(String text) {
    return LENGTH_BYTES + 3L * text.length();
  }
}
