package io.rankgrove.model.internal.trend;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Splits ordered runs into series. Runs of two kinds that take turns would hide each other's steps,
 * so they are split also where the user did not ask for it.
 */
final class RunGroups {
  /** The key for a run's place in a cycle that only the values show. */
  static final String TURN = "turn";

  private static final int LONGEST_CYCLE = 4;

  /** With fewer runs in a series, a split costs so much that the values must call for it. */
  private static final int RUNS_FOR_A_FREE_SPLIT = 8;

  private static final int PATHS_CONSULTED = 20;

  private final List<TrendRun> runs;
  private final IdentityHashMap<TrendRun, Integer> positions = new IdentityHashMap<>();
  private final List<double[]> largestPaths;
  private final List<String> keys = new ArrayList<>();
  private List<RunGroup> groups;

  private record Split(String key, List<RunGroup> groups) {}

  RunGroups(List<TrendRun> runs, List<String> askedFor) {
    this.runs = runs;
    runs.forEach(run -> positions.put(run, positions.size()));
    largestPaths = largestPaths(runs);
    groups = List.of(new RunGroup(Map.of(), runs));
    askedFor.forEach(key -> take(split(key)));
  }

  /**
   * Splits further by each key whose values take turns. A value that changes for good is a step.
   */
  void splitAlternating() {
    List<String> candidates =
        runs.stream()
            .flatMap(run -> run.keys().keySet().stream())
            .distinct()
            .sorted(
                Comparator.comparing(this::origin)
                    .thenComparingInt(key -> runs.get(0).value(key).length())
                    .thenComparing(Comparator.naturalOrder()))
            .toList();
    for (Optional<Split> next = next(candidates); next.isPresent(); next = next(candidates)) {
      take(next.get());
    }
    IntStream.rangeClosed(2, LONGEST_CYCLE)
        .mapToObj(this::splitByTurn)
        .filter(split -> alternates(split) && calms(split))
        .findFirst()
        .ifPresent(this::take);
  }

  List<String> keys() {
    return keys;
  }

  /** In the order of their values. */
  List<RunGroup> groups() {
    Comparator<Integer> byName = ValueOrder.natural(groups.stream().map(RunGroup::name).toList());
    return IntStream.range(0, groups.size()).boxed().sorted(byName).map(groups::get).toList();
  }

  private Optional<Split> next(List<String> candidates) {
    return candidates.stream()
        .map(this::split)
        .filter(this::alternates)
        .filter(split -> isFree(split) || calms(split))
        .min(Comparator.comparingInt(split -> split.groups.size()));
  }

  private void take(Split split) {
    keys.add(split.key);
    groups = split.groups;
  }

  private enum Origin {
    PARAMETER,
    LABEL,
    METADATA
  }

  private Origin origin(String key) {
    if (runs.stream().anyMatch(run -> run.parameters().containsKey(key))) {
      return Origin.PARAMETER;
    }
    return key.equals(RunLabels.NAME) || key.equals(TrendRun.RANKS)
        ? Origin.LABEL
        : Origin.METADATA;
  }

  private boolean isFree(Split split) {
    return origin(split.key) != Origin.METADATA
        && split.groups.stream().allMatch(group -> group.runs().size() >= RUNS_FOR_A_FREE_SPLIT);
  }

  /** Whether the new series interrupt each other more often than one change and its undoing do. */
  private boolean alternates(Split split) {
    int added = split.groups.size() - groups.size();
    IdentityHashMap<TrendRun, Integer> groupOf = new IdentityHashMap<>();
    for (int at = 0; at < split.groups.size(); at++) {
      int group = at;
      split.groups.get(at).runs().forEach(run -> groupOf.put(run, group));
    }
    long changes =
        neighbours(groups)
            .filter(pair -> !Objects.equals(groupOf.get(pair[0]), groupOf.get(pair[1])))
            .count();
    return added > 0 && 2 * split.groups.size() <= runs.size() && changes > 2L * added;
  }

  /**
   * Whether some large path differs less from one run to the next after the split, by more than
   * chance gives. The logarithm of that ratio has a deviation of about one over the root of the
   * number of runs.
   */
  private boolean calms(Split split) {
    double margin = Math.max(0.5, 4.5 / Math.sqrt(runs.size() - split.groups.size()));
    return largestPaths.stream()
        .anyMatch(
            path -> roughness(path, split.groups) < roughness(path, groups) * Math.exp(-margin));
  }

  private double roughness(double[] path, List<RunGroup> series) {
    return neighbours(series)
        .mapToDouble(pair -> Math.abs(path[position(pair[0])] - path[position(pair[1])]))
        .average()
        .orElse(0);
  }

  private int position(TrendRun run) {
    return positions.getOrDefault(run, 0);
  }

  private static Stream<TrendRun[]> neighbours(List<RunGroup> series) {
    return series.stream()
        .map(RunGroup::runs)
        .flatMap(
            all ->
                IntStream.range(1, all.size())
                    .mapToObj(at -> new TrendRun[] {all.get(at - 1), all.get(at)}));
  }

  private Split split(String key) {
    return split(key, run -> run.value(key));
  }

  private Split splitByTurn(int cycle) {
    IdentityHashMap<TrendRun, String> turns = new IdentityHashMap<>();
    for (RunGroup group : groups) {
      for (int at = 0; at < group.runs().size(); at++) {
        turns.put(group.runs().get(at), (at % cycle + 1) + "/" + cycle);
      }
    }
    return split(TURN, run -> turns.getOrDefault(run, ""));
  }

  private Split split(String key, Function<TrendRun, String> valueOf) {
    List<RunGroup> finer = new ArrayList<>();
    for (RunGroup group : groups) {
      group.runs().stream()
          .collect(groupingBy(valueOf, LinkedHashMap::new, toList()))
          .forEach(
              (value, members) -> {
                Map<String, String> values = new LinkedHashMap<>(group.values());
                values.put(key, value);
                finer.add(new RunGroup(values, members));
              });
    }
    return new Split(key, finer);
  }

  /** Of those that a third of the runs have, since a few samples can fall in any pattern. */
  private static List<double[]> largestPaths(List<TrendRun> runs) {
    Map<Integer, DoubleSummaryStatistics> sizes = new HashMap<>();
    for (TrendRun run : runs) {
      run.values()
          .forEach(
              (path, value) ->
                  sizes
                      .computeIfAbsent(path, unused -> new DoubleSummaryStatistics())
                      .accept(value));
    }
    Map<Integer, double[]> largest = new HashMap<>();
    sizes.entrySet().stream()
        .filter(size -> 3 * size.getValue().getCount() >= runs.size())
        .sorted(Comparator.comparingDouble(size -> -size.getValue().getSum()))
        .limit(PATHS_CONSULTED)
        .forEach(size -> largest.put(size.getKey(), new double[runs.size()]));
    for (int at = 0; at < runs.size(); at++) {
      int position = at;
      runs.get(at)
          .values()
          .forEach(
              (path, value) -> {
                double[] series = largest.get(path);
                if (series != null) {
                  series[position] = value;
                }
              });
    }
    return List.copyOf(largest.values());
  }
}
