package io.rankgrove.server.listing;

import io.rankgrove.model.JobState;
import io.rankgrove.model.Wording;
import io.rankgrove.model.internal.catalog.JobFilter;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import io.rankgrove.views.source.SourceNames;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of the list of jobs, read. With none it is every job, by name. Immutable. */
public final class JobListQuery {
  private static final Option<String> JOB =
      Option.of(
          "job",
          "PATTERN",
          "Only the jobs that this stands for after job:, where a name is all its runs.",
          value -> SourceNames.checked(value.text()));
  private static final Option<List<JobState>> STATE =
      Option.of(
          Option.Kind.LIST,
          "state",
          "STATE",
          "Only those in one of these states: " + EnumWords.listed(JobState.values()) + ".",
          value ->
              value.items().stream()
                  .map(word -> new OptionValue(value.option(), word).choice(JobState.values()))
                  .toList());
  private static final Option<String> RUN =
      Option.of(
          Option.Kind.LIST,
          "run",
          "KEY=VALUE",
          "Only those with this parameter or metadata, as after a #. Of several values for one key, any will do.",
          OptionValue::text);
  private static final Option<Boolean> PINNED =
      Option.flag("pinned", "Only those that are pinned, or with false the others.");
  private static final Option<String> FILTER =
      Option.text(
          "filter",
          "WORDS",
          "Only those for which each word holds: a part of the name or of a parameter, a state, pinned, KEY=VALUE or a PATTERN.");
  private static final Option<String> SORT =
      Option.of(
          "sort",
          "KEY",
          "By name (the default), started, updated, duration, ranks, state, or param:NAME for a parameter or metadata.",
          JobListQuery::sortKey);
  private static final Option<Boolean> REVERSE =
      Option.flag("reverse", "The highest or latest first.");
  private static final Option<Integer> LIMIT =
      Option.count("limit", "How many at most (default: all).");
  private static final Option<String> AFTER =
      Option.text("after", "CURSOR", "Go on from an earlier page, whose next this is.");

  public static final List<Option<?>> OPTIONS =
      List.of(JOB, STATE, RUN, PINNED, FILTER, SORT, REVERSE, LIMIT, AFTER);

  private final JobFilter filter;
  private final JobOrder order;
  private final int limit;
  private final JobOrder.@Nullable Place after;

  private record Placed(JobOrder.Place place, Supplier<JobSummary> job) {}

  /** Throws {@link BadInputException}. A filter may be blank, as an empty box sends it. */
  public JobListQuery(List<Map.Entry<String, String>> options, Wording wording) {
    Arguments given =
        Arguments.parse(
            OPTIONS,
            options.stream()
                .filter(one -> !one.getKey().equals(FILTER.name()) || !one.getValue().isBlank())
                .toList(),
            wording);
    filter =
        new JobFilter(
            given.get(JOB).orElse(JobFilter.EVERY_JOB),
            given.all(RUN),
            Set.copyOf(given.items(STATE)),
            given.get(PINNED).orElse(null),
            given.get(FILTER).orElse(""));
    order = new JobOrder(given.get(SORT).orElse("name"), given.has(REVERSE));
    limit = given.get(LIMIT).orElse(Integer.MAX_VALUE);
    after = given.get(AFTER).map(this::placeAt).orElse(null);
  }

  public JobSummary.Listing answer(Jobs jobs) {
    List<ListedJob> kept = filter.apply(jobs.list(filter.prefix()));
    return page(
        kept.stream().map(job -> placed(JobOrder.Row.of(job.outline()), () -> JobSummary.of(job))),
        kept.size(),
        false);
  }

  /** One page from those that several servers gave for this query. */
  public JobSummary.Listing join(Collection<JobSummary.Listing> pages) {
    return page(
        pages.stream()
            .flatMap(page -> page.jobs().stream())
            .map(job -> placed(JobOrder.Row.of(job), () -> job)),
        pages.stream().mapToInt(JobSummary.Listing::total).sum(),
        pages.stream().anyMatch(page -> page.next() != null));
  }

  private Placed placed(JobOrder.Row row, Supplier<JobSummary> summary) {
    return new Placed(order.placeOf(row), summary);
  }

  /** Only the jobs of the page are sorted and described. */
  private JobSummary.Listing page(Stream<Placed> jobs, int total, boolean othersFollow) {
    Comparator<JobOrder.Place> places = order.comparator();
    List<Placed> rest =
        jobs.filter(one -> after == null || places.compare(one.place, after) > 0).toList();
    Comparator<Placed> byPlace = Comparator.comparing(Placed::place, places);
    PriorityQueue<Placed> first = new PriorityQueue<>(byPlace.reversed());
    for (Placed one : rest) {
      if (first.size() < limit) {
        first.add(one);
      } else if (byPlace.compare(one, first.element()) < 0) {
        first.remove();
        first.add(one);
      }
    }
    return new JobSummary.Listing(
        first.stream().sorted(byPlace).map(one -> one.job.get()).toList(),
        total,
        othersFollow || rest.size() > limit ? order.cursorAt(first.element().place) : null);
  }

  private JobOrder.Place placeAt(String cursor) {
    return order
        .placeAt(cursor)
        .orElseThrow(
            () ->
                new OptionValue(AFTER.name(), cursor)
                    .needs("the cursor that an earlier page gave, in the same order"));
  }

  private static String sortKey(OptionValue value) {
    String key = value.stripped();
    if (key.startsWith(JobOrder.PARAMETER) && !key.equals(JobOrder.PARAMETER)) {
      return key;
    }
    return JobOrder.KEYS.stream()
        .filter(key::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () -> value.needs("one of " + String.join(", ", JobOrder.KEYS) + " or param:NAME"));
  }
}
