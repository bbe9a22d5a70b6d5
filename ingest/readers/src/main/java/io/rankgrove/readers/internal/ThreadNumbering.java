package io.rankgrove.readers.internal;

import io.rankgrove.model.Limit;
import io.rankgrove.readers.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Gives each thread of a run a unique rank and thread number. Device streams and forked processes
 * may repeat a number or have none; they are numbered after their rank's other threads.
 *
 * @param <T> whatever leads to a thread's values
 */
public final class ThreadNumbering<T> {
  /** For a stream that has no thread number. */
  public static final int ANY_THREAD = -1;

  private final NavigableMap<Integer, NavigableMap<Integer, T>> ranks = new TreeMap<>();
  private final List<Numbered<T>> unnumbered = new ArrayList<>();

  public record Numbered<T>(int rank, int thread, T source) {}

  /** The thread's number must be below a billion, so that numbering after it cannot overflow. */
  public void add(int rank, int thread, T source) {
    if (thread == ANY_THREAD || threadsOf(rank).putIfAbsent(thread, source) != null) {
      unnumbered.add(new Numbered<>(rank, ANY_THREAD, source));
    }
  }

  /**
   * The threads in order of rank and number. Declares the run's rank count; a run of one rank may
   * be moved by {@code --rank} instead.
   */
  public List<Numbered<T>> finish(ReadOptions options, FragmentMaker out) {
    for (Numbered<T> stream : unnumbered) {
      NavigableMap<Integer, T> threads = threadsOf(stream.rank);
      threads.put(threads.isEmpty() ? 0 : threads.lastKey() + 1, stream.source);
    }
    unnumbered.clear();
    FileRanks.checkGiven(options.rank(), ranks.size());
    if (!ranks.isEmpty() && options.rank().isEmpty()) {
      options.limits().check(Limit.RANKS, ranks.lastKey() + 1L, "the rank count");
      out.partOf(ranks.lastKey() + 1);
    }
    List<Numbered<T>> numbered = new ArrayList<>();
    ranks.forEach(
        (rank, threads) ->
            threads.forEach(
                (thread, source) ->
                    numbered.add(new Numbered<>(options.rank().orElse(rank), thread, source))));
    return numbered;
  }

  private NavigableMap<Integer, T> threadsOf(int rank) {
    return ranks.computeIfAbsent(rank, unused -> new TreeMap<>());
  }
}
