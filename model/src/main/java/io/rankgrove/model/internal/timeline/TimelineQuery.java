package io.rankgrove.model.internal.timeline;

import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.Stretch;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * What a timeline is to show.
 *
 * @param shown the categories asked for; none for all that occur
 * @param overlaps the categories of each overlap
 * @param mostRows per category; beyond that, consecutive ranks share a row
 */
public record TimelineQuery(
    Categories categories,
    List<String> shown,
    List<List<String>> overlaps,
    Content content,
    Axis axis,
    Filter filter,
    int mostRows) {

  /** What is worked out for each rank and category, beside the summary. */
  public enum Content {
    COVERAGE,
    LOAD,
    /** The united ranges themselves. */
    RANGES,
    NONE
  }

  /**
   * How time is laid out.
   *
   * @param binWidthNs decides the number of bins instead, unless it is 0
   * @param startNs counted from the earliest window, like the end
   * @param lastNs keeps only so much before the end
   * @param stretch narrows it further, by the clock
   * @param aligned whether each rank's time counts from its own window
   * @param trimmed whether a window is cut to the first start and last end of what is shown
   */
  public record Axis(
      int bins,
      long binWidthNs,
      long startNs,
      long endNs,
      long lastNs,
      Stretch stretch,
      boolean aligned,
      boolean trimmed) {
    public static final int MOST_BINS = 100_000;
  }

  /**
   * Which ranges count.
   *
   * @param scope narrows what is read, where only one rank is wanted
   */
  public record Filter(
      Scope scope, IntPredicate ranks, IntPredicate threads, Predicate<String> streams) {}

  /** The categories that have rows whether or not a range is in them. */
  Set<String> named() {
    Set<String> named = new LinkedHashSet<>(shown);
    if (shown.isEmpty()) {
      named.addAll(categories.defined());
      overlaps.forEach(named::addAll);
    }
    return named;
  }

  static String nameOf(List<String> overlap) {
    return String.join("&", overlap);
  }
}
