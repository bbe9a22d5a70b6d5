package io.rankgrove.model.internal.trend;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Each path over a series of runs, with its changes.
 *
 * @param groupKeys those asked for, and then those by which runs were found to take turns
 */
public record Trend(
    TrendRuns runs,
    RunOrder order,
    List<String> groupKeys,
    List<GroupTrend> groups,
    List<Message> warnings) {
  /** As the only key to group by, it keeps all runs in one series. */
  public static final String NO_GROUPS = "none";

  private static final int KEYS_LISTED = 30;

  /**
   * How to make series of runs, and what to look for.
   *
   * @param by the key to order by; none for time
   */
  public record Settings(
      Optional<String> by,
      List<String> groupKeys,
      double minSharePercent,
      double minChangePercent) {}

  /**
   * Orders, splits and judges the runs.
   *
   * @throws BadInputException if no run has a key that the settings name
   */
  public static Trend of(TrendRuns read, Settings settings, Limits limits) {
    List<TrendRun> all = RunLabels.withKeys(read.all());
    boolean splits = !settings.groupKeys.equals(List.of(NO_GROUPS));
    List<String> asked = splits ? settings.groupKeys : List.of();
    asked.forEach(key -> requireKey(all, key, "group"));
    RunOrder order = new RunOrder(withKey(all, settings.by, read), settings.by);
    RunGroups groups = new RunGroups(order.runs(), asked);
    if (splits) {
      groups.splitAlternating();
    }
    List<ChangeSearch.Input> inputs = new ArrayList<>();
    for (RunGroup group : groups.groups()) {
      PathSeriesMaker maker =
          new PathSeriesMaker(read.paths(), group.runs(), read.reference().inclusive());
      inputs.add(
          new ChangeSearch.Input(group, maker.series(settings.minSharePercent / 100, limits)));
    }
    List<Message> warnings = new ArrayList<>(read.warnings().messages());
    warnings.addAll(order.warnings());
    groups.keys().stream().skip(asked.size()).map(Trend::splitUnasked).forEach(warnings::add);
    return new Trend(
        read,
        order,
        groups.keys(),
        new ChangeSearch(settings.minChangePercent).search(inputs),
        warnings);
  }

  /** Whether it is a key to order by that has no value of its own in each run. */
  public static boolean ordersByLabel(String key) {
    return key.equals(RunOrder.MODIFIED) || key.equals(RunLabels.NAME);
  }

  private static Message splitUnasked(String key) {
    return Message.of(
        "%s, so each kind is a series of its own; %s keeps them in one",
        key.equals(RunGroups.TURN)
            ? "the runs' values repeat in a cycle that no parameter explains"
            : "the runs take turns in '" + key + "'",
        Message.option("group", NO_GROUPS));
  }

  private static List<TrendRun> withKey(List<TrendRun> all, Optional<String> by, TrendRuns read) {
    if (by.isEmpty() || by.get().equals(RunOrder.MODIFIED)) {
      return all;
    }
    String key = by.get();
    requireKey(all, key, "by");
    all.stream()
        .filter(run -> run.value(key).isEmpty())
        .forEach(run -> read.leaveOut(run.source(), "it has no '" + key + "'"));
    return all.stream().filter(run -> !run.value(key).isEmpty()).toList();
  }

  private static void requireKey(List<TrendRun> runs, String key, String option) {
    if (runs.stream().anyMatch(run -> !run.value(key).isEmpty())) {
      return;
    }
    TrendRun first = runs.get(0);
    String varying =
        Stream.concat(first.parameters().keySet().stream(), first.keys().keySet().stream().sorted())
            .distinct()
            .filter(
                known ->
                    runs.stream().anyMatch(run -> !run.value(known).equals(first.value(known))))
            .limit(KEYS_LISTED)
            .collect(Collectors.joining(", "));
    throw new BadInputException(
            Message.of(
                "no run has the parameter or metadata '%s' that %s names; %s",
                key,
                Message.option(option),
                varying.isEmpty() ? "they differ in none" : "they differ in: " + varying))
        .forOption(option);
  }
}
