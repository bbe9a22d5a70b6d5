package io.rankgrove.model.internal.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.Sender;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PushingRanksTest {
  @ParameterizedTest
  @CsvSource({
    "2, 29, RUNNING, false",
    "10, 31, RUNNING, true",
    "10, 51, COMPLETE, true",
    "15, 44, RUNNING, false",
    "60, 179, RUNNING, false",
    "60, 201, COMPLETE, true"
  })
  void aRankIsNeverStaleAndHasEndedAfterThreeMissedPushes(
      String interval, long nowSec, JobState state, boolean firstHasEnded) {
    List<SenderLedger> ledgers = List.of(heardAt(0, 0, interval), heardAt(1, 20_000, interval));

    JobStatus status =
        JobProgress.of(PartitionCounters.EMPTY, ledgers)
            .status("app", 1_000 * nowSec, Duration.ofMinutes(1));

    assertThat(status.state()).isEqualTo(state);
    assertThat(status.ranks())
        .map(RankStatus::finished)
        .containsExactly(firstHasEnded, state == JobState.COMPLETE);
    assertThat(status.staleRanks(Duration.ofSeconds(5))).isEmpty();
  }

  private static SenderLedger heardAt(int rank, long timeMs, String interval) {
    SenderLedger ledger = new SenderLedger(new Sender("agent", rank, 0));
    ledger.updatedMs = timeMs;
    ledger.metadata = Map.of(Fragment.PUSH_INTERVAL, interval);
    return ledger;
  }
}
