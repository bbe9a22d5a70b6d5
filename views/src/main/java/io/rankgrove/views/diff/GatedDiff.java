package io.rankgrove.views.diff;

import io.rankgrove.model.diff.Diff;
import io.rankgrove.model.diff.Gate;
import io.rankgrove.model.diff.OverRanks;
import io.rankgrove.model.diff.PathChange;
import io.rankgrove.model.diff.RunProfile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A diff with the rows to list and the gate, if any, that it was held to. */
record GatedDiff(
    Diff diff, List<ComparedRun> runs, OverRanks over, @Nullable Gate gate, List<PathChange> rows) {
  /** The run whose name for the metric, and whose unit, all numbers have. */
  RunProfile reference() {
    return diff.baseRuns().get(0);
  }

  List<ComparedRun> baseRuns() {
    return runs.subList(0, diff.baseRuns().size());
  }

  List<ComparedRun> newRuns() {
    return runs.subList(diff.baseRuns().size(), runs.size());
  }

  boolean failed() {
    return gate != null && gate.fails(diff);
  }

  boolean fails(PathChange path) {
    return gate != null && gate.failsOn(path);
  }

  int failingPaths() {
    return (int) diff.changes().stream().filter(this::fails).count();
  }
}
