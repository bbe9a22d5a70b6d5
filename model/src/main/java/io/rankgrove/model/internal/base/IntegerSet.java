package io.rankgrove.model.internal.base;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A set of non-negative numbers, kept as sorted runs. Not thread-safe. */
public final class IntegerSet {
  private static final int RUNS_DESCRIBED = 12;

  private final TreeMap<Long, Long> lastByFirst = new TreeMap<>();

  /** Such as "rank 3" or "ranks 0-2, 7", cut short if there are many runs. */
  public static String describeRanks(List<Integer> ranks) {
    IntegerSet set = new IntegerSet();
    ranks.forEach(rank -> set.add(rank));
    String runs =
        set.lastByFirst.entrySet().stream()
            .limit(RUNS_DESCRIBED)
            .map(r -> r.getKey() + (r.getKey().equals(r.getValue()) ? "" : "-" + r.getValue()))
            .collect(Collectors.joining(", "));
    String rest = set.runs().size() > RUNS_DESCRIBED ? ", ... (" + ranks.size() + " in all)" : "";
    return (ranks.size() == 1 ? "rank " : "ranks ") + runs + rest;
  }

  public boolean contains(long number) {
    Map.Entry<Long, Long> run = lastByFirst.floorEntry(number);
    return run != null && number <= run.getValue();
  }

  /** Adds a number that is not yet in the set. */
  public void add(long number) {
    add(number, number);
  }

  /** Adds a run, both ends included, none of which is in the set yet. */
  public void add(long first, long last) {
    Long lastAfter = lastByFirst.remove(last + 1);
    Map.Entry<Long, Long> before = lastByFirst.lowerEntry(first);
    boolean joinsBefore = before != null && before.getValue() == first - 1;
    lastByFirst.put(
        before != null && joinsBefore ? before.getKey() : first,
        lastAfter != null ? lastAfter : last);
  }

  /** The last number of each run by its first. */
  public SortedMap<Long, Long> runs() {
    return Collections.unmodifiableSortedMap(lastByFirst);
  }
}
