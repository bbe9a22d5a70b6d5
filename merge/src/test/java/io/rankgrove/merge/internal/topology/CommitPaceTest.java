package io.rankgrove.merge.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CommitPaceTest {
  private final CommitPace pace = new CommitPace();

  @Test
  void aCommitOfSeveralTasksCountsOnceAndIsFollowedByFiveTimesItsLength() {
    pace.began(1_000);
    pace.began(1_040);
    pace.ended(1_060);
    pace.ended(1_120);

    assertThat(pace.commits()).isEqualTo(1);
    assertThat(pace.restsUntilMs()).isEqualTo(1_360);
  }

  @Test
  void theRestAfterAVerySlowCommitEndsWithTheRegularInterval() {
    pace.began(1_000);
    pace.ended(9_000);

    assertThat(pace.restsUntilMs()).isEqualTo(9_500);
  }
}
