package io.rankgrove.readers.internal;

import io.rankgrove.model.Limit;
import io.rankgrove.readers.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Gives each thread of a whole run a place of its own. Device streams and forked processes may
 * repeat a thread's numbers or have none; they follow their rank's other threads.
 *
 * @param <T> whatever leads to a thread's values
 */
public final class ThreadNumbering<T> {
  /** For a stream that has no thread number. */
  public static final int ANY_THREAD = -1;

  private final NavigableMap<Integer, NavigableMap<Integer, T>> ranks = new TreeMap<>();
  private final List<Seat<T>> waiting = new ArrayList<>();

  public record Seat<T>(int rank, int thread, T source) {}

  /** The thread is less than a billion, so that there are numbers left to follow it. */
  public void add(int rank, int thread, T source) {
    if (thread == ANY_THREAD || threadsOf(rank).putIfAbsent(thread, source) != null) {
      waiting.add(new Seat<>(rank, ANY_THREAD, source));
    }
  }

  /**
   * The seats by rank and thread. Declares the run's rank count; a run of one rank may be moved by
   * {@code --rank} instead.
   */
  public List<Seat<T>> finish(ReadOptions options, FragmentMaker out) {
    for (Seat<T> seat : waiting) {
      NavigableMap<Integer, T> threads = threadsOf(seat.rank);
      threads.put(threads.isEmpty() ? 0 : threads.lastKey() + 1, seat.source);
    }
    waiting.clear();
    FileRanks.checkGiven(options.rank(), ranks.size());
    if (!ranks.isEmpty() && options.rank().isEmpty()) {
      options.limits().check(Limit.RANKS, ranks.lastKey() + 1L, "the rank count");
      out.partOf(ranks.lastKey() + 1);
    }
    List<Seat<T>> seats = new ArrayList<>();
    ranks.forEach(
        (rank, threads) ->
            threads.forEach(
                (thread, source) ->
                    seats.add(new Seat<>(options.rank().orElse(rank), thread, source))));
    return seats;
  }

  private NavigableMap<Integer, T> threadsOf(int rank) {
    return ranks.computeIfAbsent(rank, unused -> new TreeMap<>());
  }
}
