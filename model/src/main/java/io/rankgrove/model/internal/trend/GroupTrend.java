package io.rankgrove.model.internal.trend;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What was found in one group of runs.
 *
 * @param total none if the metric does not add up
 * @param paths those with a change first, the largest first; then the others by their share
 * @param sharedSteps the runs at which most paths step together
 */
public record GroupTrend(
    RunGroup group, Optional<PathTrend> total, List<PathTrend> paths, List<Integer> sharedSteps) {
  /** With fewer runs, no step can be confirmed. */
  public static final int FEWEST_RUNS = 2 * StepFit.RUNS_OF_A_LEVEL;

  /** The total, and then at most so many paths. */
  public List<PathTrend> first(int count) {
    return Stream.concat(total.stream(), paths.stream().limit(count)).toList();
  }

  /** The positions at which anything changes at once, ascending. */
  public List<Integer> runsWithSteps() {
    return first(paths.size()).stream()
        .flatMap(path -> path.changes().stream())
        .filter(change -> change.kind() != TrendChange.Kind.DRIFT)
        .map(TrendChange::run)
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * What else is new in a run, each with its earlier value: the parameters that differ from those
   * of the run before, and the metadata that does and is steady on both sides.
   */
  public SortedMap<String, String> keysChangedAt(int position) {
    List<TrendRun> runs = group.runs();
    TrendRun run = runs.get(position);
    TrendRun previous = runs.get(position - 1);
    SortedMap<String, String> changed = new TreeMap<>();
    for (Map.Entry<String, String> now : run.keys().entrySet()) {
      String key = now.getKey();
      String before = previous.value(key);
      boolean steady =
          runs.subList(Math.max(0, position - StepFit.RUNS_OF_A_LEVEL), position).stream()
                  .allMatch(other -> other.value(key).equals(before))
              && runs.stream()
                  .skip(position)
                  .limit(StepFit.RUNS_OF_A_LEVEL)
                  .allMatch(other -> other.value(key).equals(now.getValue()));
      if (!before.equals(now.getValue())
          && (run.parameters().containsKey(key) || (steady && !RunLabels.gives(key)))) {
        changed.put(key, before);
      }
    }
    return changed;
  }
}
