package io.rankgrove.model.internal.trend;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Fits constant levels with steps between them. It starts with too many steps, and drops the
 * weakest until each one is significant beside the others. Adding them one by one would miss a step
 * that is undone, since neither half explains much alone.
 */
final class StepFit {
  /** Fewer runs in a row may all be outliers. Only the ends of a series may have such a level. */
  static final int RUNS_OF_A_LEVEL = 3;

  private static final int MOST_STEPS = 32;

  private final RunPoints points;

  /** Where each level starts, and then the number of points. */
  private final List<Integer> edges = new ArrayList<>();

  private StepFit(RunPoints points) {
    this.points = points;
    edges.addAll(List.of(0, points.size()));
  }

  /** With the steps that noise gives with at most this chance. */
  static StepFit significant(RunPoints points, double chance) {
    StepFit fit = new StepFit(points);
    fit.addSteps(Math.min(MOST_STEPS, (points.size() + 1) / 4));
    while (fit.steps() > 0) {
      fit.moveSteps();
      int weakest = 1;
      for (int step = 2; step <= fit.steps(); step++) {
        weakest = fit.gain(step) < fit.gain(weakest) ? step : weakest;
      }
      if (fit.chance(weakest) <= chance) {
        break;
      }
      fit.edges.remove(weakest);
    }
    return fit;
  }

  /** With the one step that fits best, significant or not. */
  static StepFit single(RunPoints points) {
    StepFit fit = new StepFit(points);
    fit.addSteps(1);
    return fit;
  }

  int steps() {
    return edges.size() - 2;
  }

  /** The first point after a step, counted from 1. Step 0 is the start, and one more the end. */
  int edge(int step) {
    return edges.get(step);
  }

  double squares() {
    return IntStream.rangeClosed(0, steps())
        .mapToDouble(level -> points.squares(edge(level), edge(level + 1)))
        .sum();
  }

  double chance(int step) {
    return points.chance(gain(step), squares(), steps() + 1);
  }

  private double gain(int step) {
    return points.gain(edge(step - 1), edge(step), edge(step + 1));
  }

  private void addSteps(int most) {
    while (steps() < most) {
      int bestLevel = -1;
      int bestPlace = 0;
      double bestGain = 0;
      for (int level = 0; level <= steps(); level++) {
        int place = bestPlace(edge(level), edge(level + 1));
        double gain = place < 0 ? 0 : points.gain(edge(level), place, edge(level + 1));
        if (gain > bestGain) {
          bestLevel = level;
          bestPlace = place;
          bestGain = gain;
        }
      }
      if (bestLevel < 0) {
        return;
      }
      edges.add(bestLevel + 1, bestPlace);
    }
  }

  private void moveSteps() {
    for (int step = 1; step <= steps(); step++) {
      edges.set(step, bestPlace(edge(step - 1), edge(step + 1)));
    }
  }

  /** -1 if there is no room for two levels. */
  private int bestPlace(int from, int to) {
    int best = -1;
    int last = to - (to == points.size() ? 1 : RUNS_OF_A_LEVEL);
    for (int at = from + (from == 0 ? 2 : RUNS_OF_A_LEVEL); at <= last; at++) {
      if (best < 0 || points.gain(from, at, to) > points.gain(from, best, to)) {
        best = at;
      }
    }
    return best;
  }
}
