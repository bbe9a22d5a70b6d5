package io.rankgrove.model.internal.trend;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.tree.NamePaths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Simulated nightly runs of gcc and clang in turn. Path k has a time in proportion to 1/(k+1), and
 * lies below main in one of ten phases. Clang is up to 30% faster or slower in each path.
 */
final class Nights {
  static final int GCC = 1;
  private static final int PHASES = 10;

  final NamePaths paths = new NamePaths();
  private final SplittableRandom random;
  private final int[] ids;

  /** By night, compiler and path. */
  private final double[][][] times;

  /** A reported change, such as {@code gcc f3 STEP 9}, where 9 is the night. */
  record Found(String group, String path, TrendChange change) {
    @Override
    public String toString() {
      return "%s %s %s %d%s"
          .formatted(group, path, change.kind(), change.run(), change.confirmed() ? "" : "?");
    }
  }

  Nights(long seed, int nights, int pathCount) {
    random = new SplittableRandom(seed);
    int main = paths.intern(Shape.ROOT, "main");
    ids =
        IntStream.range(0, pathCount)
            .map(k -> paths.intern(paths.intern(main, "phase" + k % PHASES), "f" + k))
            .toArray();
    double[] clang = random.doubles(pathCount, 0.7, 1.3).toArray();
    times = new double[nights][2][pathCount];
    change((night, compiler, k, unused) -> (compiler == GCC ? 100 : 100 * clang[k]) / (k + 1));
  }

  interface Edit {
    double of(int night, int compiler, int path, double time);
  }

  Nights change(Edit edit) {
    for (int night = 0; night < times.length; night++) {
      for (int compiler = 0; compiler < 2; compiler++) {
        for (int path = 0; path < ids.length; path++) {
          times[night][compiler][path] =
              edit.of(night, compiler, path, times[night][compiler][path]);
        }
      }
    }
    return this;
  }

  /** Multiplies one path of gcc by a factor for each night. */
  Nights plant(int path, IntToDoubleFunction factor) {
    return change(
        (night, compiler, k, time) ->
            compiler == GCC && k == path ? time * factor.applyAsDouble(night) : time);
  }

  /** Log-normal noise with these deviations: each value's own, and one for all of a run. */
  Nights noise(double own, double shared) {
    double[] ofRun =
        IntStream.range(0, 2 * times.length).mapToDouble(run -> random.nextGaussian()).toArray();
    return change(
        (night, compiler, k, time) ->
            time * Math.exp(own * random.nextGaussian() + shared * ofRun[2 * night + compiler]));
  }

  /** Log-normal noise with a deviation for each path. */
  Nights noise(IntToDoubleFunction ofPath) {
    return change(
        (night, compiler, k, time) ->
            time * Math.exp(ofPath.applyAsDouble(k) * random.nextGaussian()));
  }

  /** Each value is 1.3 to 3 times too large with this chance. */
  Nights spikes(double chance) {
    return change(
        (night, compiler, k, time) ->
            random.nextDouble() < chance ? time * random.nextDouble(1.3, 3) : time);
  }

  /** As a sampler sees it that takes about so many samples of a run. */
  Nights sampled(int samples) {
    double each = Arrays.stream(times[0][GCC]).sum() / samples;
    return change(
        (night, compiler, k, time) -> {
          int count = 0;
          for (double at = random.nextExponential();
              at < time / each;
              at += random.nextExponential()) {
            count++;
          }
          return count * each;
        });
  }

  /** The runs, which have the compiler as a parameter or nowhere. */
  List<TrendRun> runs(boolean nameCompiler) {
    List<TrendRun> runs = new ArrayList<>();
    for (double[][] night : times) {
      for (int compiler = 0; compiler < 2; compiler++) {
        Map<String, String> keys =
            nameCompiler ? Map.of("compiler", compiler == GCC ? "gcc" : "clang") : Map.of();
        TrendRun.Values values =
            new TrendRun.Values(ids, night[compiler], Arrays.stream(night[compiler]).sum());
        runs.add(new TrendRun("", "", new TrendRun.Times(0, 0, 0), keys, keys, values));
      }
    }
    return runs;
  }

  /** With the default settings, and so with no key to group by. */
  List<GroupTrend> trends(boolean nameCompiler) {
    RunGroups groups = new RunGroups(runs(nameCompiler), List.of());
    groups.splitAlternating();
    return new ChangeSearch(3)
        .search(
            groups.groups().stream()
                .map(
                    group ->
                        new ChangeSearch.Input(
                            group,
                            new PathSeriesMaker(paths, group.runs(), false)
                                .series(0.001, Limits.DEFAULT)))
                .toList());
  }

  /** Those of the total have the path {@code total}. */
  List<Found> findings(boolean nameCompiler) {
    List<Found> found = new ArrayList<>();
    for (GroupTrend group : trends(nameCompiler)) {
      String name = String.join(" ", group.group().values().values());
      for (PathTrend path : group.first(Integer.MAX_VALUE)) {
        String function = path.series().isTotal() ? "total" : paths.name(path.series().path());
        path.changes().forEach(change -> found.add(new Found(name, function, change)));
      }
    }
    return found;
  }

  List<String> findingsOfPaths() {
    return findings(true).stream()
        .filter(one -> !one.path.equals("total"))
        .map(Found::toString)
        .toList();
  }
}
