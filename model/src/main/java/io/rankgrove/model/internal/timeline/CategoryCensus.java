package io.rankgrove.model.internal.timeline;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Learns from rank after rank which categories there are, and so which rows a timeline has. */
final class CategoryCensus {
  private static final int MOST_LISTED = 20;

  private final TimelineQuery query;
  private final SortedSet<String> sent = new TreeSet<>();
  private final Set<String> shown = new HashSet<>();

  /** Those that the user named and that no range has been in so far. */
  private final Set<String> unmet;

  CategoryCensus(TimelineQuery query) {
    this.query = query;
    unmet = query.named();
    query.overlaps().forEach(unmet::addAll);
  }

  /** Returns how many categories have rows by now. */
  int add(RankRanges rank) {
    sent.addAll(rank.sentCategories());
    shown.addAll(rank.shownCategories());
    unmet.removeIf(name -> !rank.tracks(name).isEmpty());
    return shown.size() + query.overlaps().size();
  }

  /**
   * In the order asked for, or else those that were sent, the built-in ones and the user's.
   * Overlaps come last.
   *
   * @throws BadInputException if a name that the user gave means nothing
   */
  List<String> shown() {
    for (String name : unmet) {
      if (!query.categories().hasRule(name)) {
        throw new BadInputException(
            Message.of(
                "the chosen ranges have no category '%s'. There are: %s; %s makes others",
                name, known(), Message.option("define")));
      }
    }
    Set<String> ordered = new LinkedHashSet<>(query.shown());
    Stream.of(sent, Categories.SHOWN_UNASKED, query.named())
        .flatMap(Collection::stream)
        .filter(shown::contains)
        .forEach(ordered::add);
    for (List<String> overlap : query.overlaps()) {
      if (!ordered.add(TimelineQuery.nameOf(overlap))) {
        throw new BadInputException(
            Message.of(
                "'%s' is both a category and an overlap; choose the rows with %s",
                TimelineQuery.nameOf(overlap), Message.option("category")));
      }
    }
    return List.copyOf(ordered);
  }

  List<String> warnings() {
    return unmet.stream().map(name -> "no range is in the category '" + name + "'").toList();
  }

  private String known() {
    return Stream.concat(sent.stream().limit(MOST_LISTED), Categories.BUILT_IN.stream())
            .distinct()
            .collect(Collectors.joining(", "))
        + (sent.size() > MOST_LISTED ? " and more" : "");
  }
}
