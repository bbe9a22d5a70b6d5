package io.rankgrove.model.internal.alerts;

import java.util.List;
import java.util.function.Supplier;

/**
 * Trouble that one look at a job has shown.
 *
 * @param ranks ascending
 * @param evidence asked for only when an alert is raised or changed, since it may read trees
 */
record Symptom(AlertKind kind, List<Integer> ranks, long sinceMs, Supplier<Evidence> evidence) {

  record Evidence(List<String> path, String message) {}
}
