package io.rankgrove.server.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rankgrove.model.Counters;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job's state as the API gives it. The OpenAPI text has each field. */
public record JobSummary(
    String job,
    String state,
    int rankCount,
    int ranksSeen,
    int threadCount,
    int hostCount,
    List<Integer> missingRanks,
    List<Integer> ranksWithSeveralLives,
    long updatedMs,
    long ageMs,
    Received counters,
    Map<String, String> parameters,
    Map<String, String> metadata,
    List<String> warnings,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<RankStatus> ranks) {

  /** Fragments by outcome. */
  public record Received(long received, long applied, long repeated, long rejected) {}

  /** Every job of a server. */
  public record Listing(List<JobSummary> jobs) {}

  public static JobSummary of(JobStatus status, boolean withRanks) {
    Counters counters = status.counters();
    return new JobSummary(
        status.job(),
        status.state().word(),
        status.rankCount(),
        status.ranks().size(),
        status.ranks().stream().mapToInt(RankStatus::threads).sum(),
        (int)
            status.ranks().stream()
                .map(RankStatus::host)
                .filter(host -> !host.isEmpty())
                .distinct()
                .count(),
        status.missingRanks(),
        status.ranksWithSeveralLives(),
        status.updatedMs(),
        status.ageMs(),
        new Received(
            counters.received(), counters.applied(), counters.repeated(), counters.rejected()),
        status.parameters(),
        status.metadata(),
        status.warnings(),
        withRanks ? status.ranks() : null);
  }
}
