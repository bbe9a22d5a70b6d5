package io.rankgrove.server.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rankgrove.model.Counters;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankFailure;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.model.internal.catalog.RankTally;
import io.rankgrove.views.option.EnumWords;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's state as the API gives it. The OpenAPI text has each field. */
public record JobSummary(
    String job,
    String sentAs,
    String state,
    boolean pinned,
    int rankCount,
    boolean rankCountKnown,
    int ranksSeen,
    int threadCount,
    int hostCount,
    List<Integer> missingRanks,
    List<Integer> ranksWithSeveralLives,
    long startedMs,
    @Nullable Long durationMs,
    long updatedMs,
    long ageMs,
    long mergerBehindMs,
    @Nullable Failure failure,
    Received counters,
    Map<String, String> parameters,
    Map<String, String> metadata,
    List<String> warnings,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<RankSummary> ranks) {

  /** How a rank died. */
  public record Failure(int rank, String kind, String detail, long timeMs) {
    static @Nullable Failure of(Optional<RankFailure> failure) {
      return failure
          .map(it -> new Failure(it.rank(), EnumWords.of(it.kind()), it.detail(), it.timeMs()))
          .orElse(null);
    }
  }

  /** One rank's state. */
  public record RankSummary(
      int rank,
      String host,
      int threads,
      int lives,
      boolean finished,
      long updatedMs,
      @Nullable Failure failure) {
    static RankSummary of(RankStatus it) {
      return new RankSummary(
          it.rank(),
          it.host(),
          it.threads(),
          it.lives(),
          it.finished(),
          it.updatedMs(),
          Failure.of(it.failure()));
    }
  }

  /** Fragments by outcome. */
  public record Received(long received, long applied, long repeated, long rejected) {}

  /**
   * Some jobs of a server.
   *
   * @param total how many there are on all pages
   * @param next where the next page begins; null on the last
   */
  public record Listing(
      List<JobSummary> jobs,
      int total,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String next) {}

  public static JobSummary of(ListedJob job) {
    return of(job.status(), job.tally(), false);
  }

  /** Takes a status that has every rank. */
  public static JobSummary of(JobStatus status, boolean withRanks) {
    return of(status, RankTally.of(status.ranks()), withRanks);
  }

  private static JobSummary of(JobStatus status, RankTally tally, boolean withRanks) {
    Counters counters = status.counters();
    return new JobSummary(
        status.job(),
        status.sentAs(),
        status.state().word(),
        status.pinned(),
        status.rankCount(),
        status.rankCountKnown(),
        tally.heard().cardinality(),
        tally.threads(),
        tally.hosts().size(),
        status.missingRanks(),
        status.ranksWithSeveralLives(),
        status.startedMs(),
        status.duration().map(Duration::toMillis).orElse(null),
        status.updatedMs(),
        status.ageMs(),
        status.mergerBehindMs(),
        Failure.of(status.failure()),
        new Received(
            counters.received(), counters.applied(), counters.repeated(), counters.rejected()),
        status.parameters(),
        status.metadata(),
        status.warnings(),
        withRanks ? status.ranks().stream().map(RankSummary::of).toList() : null);
  }
}
