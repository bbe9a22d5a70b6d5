package io.rankgrove.readers.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import io.rankgrove.readers.ReadOptions;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the fragments of one file from the trees that a format finds in it. */
public final class FragmentMaker {
  private final Fragment.Builder next;
  private final ReadOptions options;
  private final Consumer<Fragment> consumer;
  private final TimeRanges.Builder nextRanges;
  private final Consumer<TimeRanges> rangesConsumer;
  private final Map<String, String> metadata = new HashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();
  private final BitSet ranks = new BitSet();
  private int gatheredRanks;
  private Moment moment = Moment.NONE;

  /** Held back until it is known whether it is its rank's last. */
  private @Nullable Fragment held;

  /**
   * Says that a file holds the state of a process at one moment.
   *
   * @param kind equal for the files of a process that replace each other; empty for other files
   * @param order grows from one to the next; 0 if the file does not tell
   * @param adding the metrics that cover only the time since the file before, and so add up
   */
  public record Moment(String kind, long order, Set<String> adding) {
    public static final Moment NONE = new Moment("", 0, Set.of());
  }

  public FragmentMaker(
      String job,
      String source,
      long sequence,
      ReadOptions options,
      Consumer<Fragment> consumer,
      Consumer<TimeRanges> rangesConsumer) {
    nextRanges = TimeRanges.builder(job, source, sequence).cumulative(true);
    this.rangesConsumer = rangesConsumer;
    next = Fragment.builder(job, source, sequence).cumulative(true);
    next.parameters(options.parameters());
    this.options = options;
    this.consumer = consumer;
  }

  /** Describes the run. Call it before the first {@link #add}. */
  public void metadata(String key, String value) {
    metadata.put(key, value);
  }

  /** Adds to the file's warnings, which go with the next {@link #add}. */
  public void warn(String warning) {
    if (warnings.add(warning)) {
      metadata(Fragment.WARNING, String.join("; ", warnings));
    }
  }

  /** Gives the parameters that the file states, before the first {@link #add}. The user's win. */
  public void parameters(Map<String, String> stated) {
    Map<String, String> all = new HashMap<>(stated);
    all.putAll(options.parameters());
    next.parameters(all);
  }

  /** Call it before the first {@link #add}. */
  public void moment(Moment stated) {
    moment = stated;
  }

  public Moment moment() {
    return moment;
  }

  /** Says how many ranks the run had, of which this file holds some. */
  public void partOf(int rankCount) {
    options.limits().check(Limit.RANKS, rankCount, "the rank count");
    next.rankCount(rankCount);
  }

  /** Says that this file holds a whole run, so that ranks without a tree are not waited for. */
  public void wholeRun(int rankCount) {
    partOf(rankCount);
    gatheredRanks = rankCount;
  }

  /** Adds a thread's whole tree. The threads of a rank must follow one another, each once. */
  public void add(int rank, int thread, Shape shape, List<MetricColumn> columns) {
    Fragment fragment =
        next.rank(rank).thread(thread).shape(shape).columns(columns).metadata(metadata).build();
    options.limits().check(fragment);
    next.parameters(Map.of());
    metadata.clear();
    if (held == null || held.rank() != rank) {
      if (ranks.get(rank)) {
        throw new BadInputException("rank " + rank + " occurs twice");
      }
      ranks.set(rank);
      releaseAsLast();
    } else {
      consumer.accept(held);
    }
    held = fragment;
  }

  /**
   * Adds all time ranges of a thread, once for each. Call it before the next rank's first tree, so
   * that a complete job has its ranges.
   *
   * @param window the capture's, or {@link Window#NONE} if the file states none
   */
  public void addRanges(int rank, int thread, Window window, List<Track> tracks) {
    TimeRanges ranges = nextRanges.rank(rank).thread(thread).window(window).tracks(tracks).build();
    ranges.checkAgainst(options.limits());
    rangesConsumer.accept(ranges);
  }

  /** Ends the file. For the caller of a format, not for the format. */
  public void finish() {
    for (int rank = 0; rank < gatheredRanks; rank++) {
      if (!ranks.get(rank)) {
        add(rank, 0, Shape.EMPTY, List.of());
      }
    }
    if (held == null) {
      add(options.rank().orElse(0), 0, Shape.EMPTY, List.of());
    }
    releaseAsLast();
  }

  private void releaseAsLast() {
    if (held != null) {
      consumer.accept(held.toBuilder().last(true).build());
    }
  }
}
