package io.rankgrove.model.diff;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Internal;
import io.rankgrove.model.internal.tree.NamePaths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What changed from some runs to others, in the unit of the first. Immutable.
 *
 * <pre>{@code
 * RunProfile before = RunProfile.read("old", oldJob, null, OverRanks.MEAN);
 * RunProfile after = RunProfile.read("new", newJob, before.metricToMatch(), OverRanks.MEAN);
 * boolean regressed = new Gate(10, 1).fails(Diff.of(List.of(before), List.of(after)));
 * }</pre>
 */
public final class Diff {
  private final List<RunProfile> baseRuns;
  private final List<RunProfile> newRuns;
  private final NamePaths paths = new NamePaths();
  private final Side before;
  private final Side after;
  private final List<PathChange> changes;

  private Diff(List<RunProfile> baseRuns, List<RunProfile> newRuns) {
    this.baseRuns = List.copyOf(baseRuns);
    this.newRuns = List.copyOf(newRuns);
    before = new Side(baseRuns, baseRuns.get(0), paths);
    after = new Side(newRuns, baseRuns.get(0), paths);
    changes = compare();
  }

  /**
   * Compares profiles of one metric.
   *
   * @throws BadInputException if units cannot be converted, or the sides have no path in common
   */
  public static Diff of(List<RunProfile> baseRuns, List<RunProfile> newRuns) {
    if (baseRuns.isEmpty() || newRuns.isEmpty()) {
      throw new BadInputException("a diff needs at least one run on each side");
    }
    Diff diff = new Diff(baseRuns, newRuns);
    if (diff.matched().findAny().isEmpty()) {
      throw new BadInputException(
          "nothing is comparable: %s and %s have no call path with '%s' in common; check that they are runs of one program"
              .formatted(
                  baseRuns.get(0).source(), newRuns.get(0).source(), baseRuns.get(0).metric()));
    }
    return diff;
  }

  public List<RunProfile> baseRuns() {
    return baseRuns;
  }

  public List<RunProfile> newRuns() {
    return newRuns;
  }

  /** Every path that either side has, the largest difference first. */
  public List<PathChange> changes() {
    return changes;
  }

  /** The change of all paths together, if the metric adds up. */
  public Optional<Change> total() {
    return Optional.of(change(before.total(), after.total()))
        .filter(total -> total.presence() == Change.Presence.BOTH);
  }

  /** How much of the base's exclusive values is on paths that both sides have. */
  public double matchedPercentOfBase() {
    return matchedPercent(before);
  }

  /** How much of the new side's exclusive values is on paths that both sides have. */
  public double matchedPercentOfNew() {
    return matchedPercent(after);
  }

  /** The names from a root down. A node of a call graph has only its own. */
  public List<String> path(int id) {
    return paths.path(id);
  }

  /** The path of which this one is a callee, with a lower id; -1 for a root. */
  @Internal
  public int parent(int id) {
    return paths.parent(id);
  }

  /** The last name of a path. */
  @Internal
  public String name(int id) {
    return paths.name(id);
  }

  /** What a reader must know to trust the numbers, a sentence each. */
  public List<String> warnings() {
    List<RunProfile> runs = Stream.concat(baseRuns.stream(), newRuns.stream()).toList();
    List<String> warnings = new ArrayList<>();
    runs.forEach(
        run -> run.warnings().forEach(warning -> warnings.add(run.source() + ": " + warning)));
    if (runs.stream().map(run -> run.unit().isBlank()).distinct().count() > 1) {
      warnings.add("some runs state no unit, and are taken to have that of the others");
    }
    return warnings.stream().distinct().toList();
  }

  private List<PathChange> compare() {
    double wholeBefore = whole(before);
    double wholeAfter = whole(after);
    List<PathChange> all = new ArrayList<>();
    for (int id = 0; id < paths.size(); id++) {
      Change change = change(before.value(id), after.value(id));
      double share =
          Combine.MAX.apply(
              percentOf(change.before(), wholeBefore), percentOf(change.after(), wholeAfter));
      if (!Double.isNaN(share)) {
        all.add(new PathChange(id, change, share));
      }
    }
    all.sort(
        Comparator.<PathChange>comparingDouble(path -> -Math.abs(path.change().difference()))
            .thenComparingDouble(path -> -path.sharePercent()));
    return List.copyOf(all);
  }

  /** The denominator of shares: the total, or the largest value of a non-additive metric. */
  private double whole(Side side) {
    return Double.isNaN(side.total().median())
        ? weights(side).max().orElse(0)
        : weights(side).sum();
  }

  private double matchedPercent(Side side) {
    double all = weights(side).sum();
    return all == 0 ? 100 : Math.min(100, 100 * matched().mapToDouble(side::weight).sum() / all);
  }

  private IntStream matched() {
    return changes.stream()
        .filter(path -> path.change().presence() == Change.Presence.BOTH)
        .mapToInt(PathChange::id)
        .sorted();
  }

  private DoubleStream weights(Side side) {
    return IntStream.range(0, paths.size()).mapToDouble(side::weight);
  }

  private static double percentOf(double value, double whole) {
    return value == 0 ? 0 : 100 * Math.abs(value) / whole;
  }

  private static Change change(Side.Estimate before, Side.Estimate after) {
    return new Change(before.median(), before.spread(), after.median(), after.spread());
  }
}
