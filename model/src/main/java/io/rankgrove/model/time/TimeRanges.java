package io.rankgrove.model.time;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.Internal;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Sender;
import io.rankgrove.model.SequenceStamp;
import java.util.List;
import java.util.stream.Stream;

/**
 * When one thread of a rank was busy with what: the record of {@code Ranges.avsc}, which describes
 * each field. Immutable, and well-formed once built.
 */
public final class TimeRanges {
  private final String job;
  private final SequenceStamp stamp;
  private final Window window;
  private final List<Track> tracks;

  @Internal
  public TimeRanges(String job, SequenceStamp stamp, Window window, List<Track> tracks) {
    this.job = JobNames.check(job);
    stamp.check();
    this.stamp = stamp;
    this.tracks = List.copyOf(tracks);
    this.window =
        window.equals(Window.NONE)
            ? tracks.stream().map(Track::extent).reduce(window, Window::hull)
            : window;
  }

  /**
   * Starts a delta of rank 0 and thread 0, in one part and without ranges.
   *
   * @param source one life of one sender
   * @param sequence counts 0, 1, 2 and so on per source, rank and thread, apart from fragments
   */
  public static Builder builder(String job, String source, long sequence) {
    return new Builder(job, source, sequence);
  }

  public String job() {
    return job;
  }

  public int rank() {
    return stamp.sender().rank();
  }

  public int thread() {
    return stamp.sender().thread();
  }

  public String source() {
    return stamp.sender().source();
  }

  public long sequence() {
    return stamp.sequence();
  }

  /** The window that was stated, or else that from the first start to the last end. */
  public Window window() {
    return window;
  }

  public List<Track> tracks() {
    return tracks;
  }

  @Internal
  public SequenceStamp stamp() {
    return stamp;
  }

  /** Refuses them if they are past a limit. */
  @Internal
  public void checkAgainst(Limits limits) {
    limits.check(Limit.RANKS, rank() + 1L, "the rank count");
    for (Track track : tracks) {
      Stream.concat(Stream.of(track.category(), track.stream()), track.names().stream())
          .forEach(
              text ->
                  limits.check(
                      Limit.LABEL_BYTES, text.getBytes(UTF_8).length, "a range's name's size"));
    }
  }

  /** Sets the fields of a record. */
  public static final class Builder {
    private final String job;
    private final String source;
    private final long sequence;
    private int rank;
    private int thread;
    private boolean cumulative;
    private Window window = Window.NONE;
    private List<Track> tracks = List.of();

    private Builder(String job, String source, long sequence) {
      this.job = job;
      this.source = source;
      this.sequence = sequence;
    }

    public Builder rank(int rank) {
      this.rank = rank;
      return this;
    }

    public Builder thread(int thread) {
      this.thread = thread;
      return this;
    }

    /** Whether it replaces the source's earlier cumulative ranges of this rank and thread. */
    public Builder cumulative(boolean cumulative) {
      this.cumulative = cumulative;
      return this;
    }

    /** From when the capture began to when it is complete, such as the present flush. */
    public Builder window(Window window) {
      this.window = window;
      return this;
    }

    public Builder tracks(List<Track> tracks) {
      this.tracks = List.copyOf(tracks);
      return this;
    }

    public Builder tracks(Track... tracks) {
      return tracks(List.of(tracks));
    }

    /**
     * Checks the record whole.
     *
     * @throws InvalidFragmentException if any part of it is wrong
     */
    public TimeRanges build() {
      SequenceStamp stamp =
          new SequenceStamp(new Sender(source, rank, thread), sequence, 0, 1, cumulative);
      return new TimeRanges(job, stamp, window, tracks);
    }
  }
}
