package io.rankgrove.model.internal.alerts;

import java.util.List;
import java.util.function.Function;

/**
 * Trouble that one look at a job has shown.
 *
 * @param ranks ascending
 * @param evidence for the ranks that an alert names, which may be fewer or more where stragglers
 *     have been grouped anew. Asked for only when an alert is raised or changed, since it may read
 *     trees.
 */
record Symptom(
    AlertKind kind, List<Integer> ranks, long sinceMs, Function<List<Integer>, Evidence> evidence) {

  Symptom of(List<Integer> named) {
    return new Symptom(kind, named, sinceMs, evidence);
  }

  record Evidence(List<String> path, String message) {}
}
