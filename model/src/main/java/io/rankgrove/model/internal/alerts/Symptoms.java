package io.rankgrove.model.internal.alerts;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankFailure;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.alerts.Symptom.Evidence;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.model.internal.verdict.Holdup;
import java.util.List;

/** Puts what the analyses find into the form that episodes are made of. */
final class Symptoms {

  private static final int HOSTS_NAMED = 3;

  private Symptoms() {}

  static Symptom failed(OpenPaths where, RankFailure cause) {
    return new Symptom(
        AlertKind.FAILED,
        List.of(cause.rank()),
        cause.timeMs(),
        named -> new Evidence(lastPathOf(cause.rank(), where), where.status().explain(cause)));
  }

  static Symptom silent(OpenPaths where, List<RankStatus> silent) {
    JobStatus status = where.status();
    List<Integer> ranks = silent.stream().map(RankStatus::rank).toList();
    long firstMs = silent.stream().mapToLong(RankStatus::updatedMs).min().orElseThrow();
    long lastMs = silent.stream().mapToLong(RankStatus::updatedMs).max().orElseThrow();
    List<String> hosts =
        silent.stream().map(RankStatus::host).filter(host -> !host.isEmpty()).distinct().toList();
    String on = hosts.size() > HOSTS_NAMED ? hosts.size() + " hosts" : String.join(", ", hosts);
    String message =
        "nothing has come from %s%s for %s s, and no ending: killed, frozen or cut off"
            .formatted(
                IntegerSet.describeRanks(ranks),
                hosts.isEmpty() ? "" : " on " + on,
                (status.mergedUntilMs() - lastMs) / 1_000);
    return new Symptom(
        AlertKind.SILENT,
        ranks,
        firstMs,
        named -> new Evidence(lastPathOf(ranks.get(0), where), message));
  }

  static Symptom of(Holdup holdup, AlertKind kind, JobStatus status) {
    return new Symptom(
        kind,
        holdup.ranks(),
        status.updatedMs() - holdup.lastedMs(),
        named -> new Evidence(holdup.path(), holdup.message()));
  }

  private static List<String> lastPathOf(int rank, OpenPaths where) {
    return where.groups().stream()
        .filter(group -> !group.isOfOtherThreads() && group.ranks().contains(rank))
        .findFirst()
        .map(OpenPaths.Group::path)
        .orElse(List.of());
  }
}
