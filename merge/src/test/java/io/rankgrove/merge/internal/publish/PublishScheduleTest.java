package io.rankgrove.merge.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PublishScheduleTest {
  @Test
  void aNewJobIsDueSoonAndSoIsOneThatWasQuiet() {
    PublishSchedule schedule = new PublishSchedule();
    assertThat(schedule.dueMs("job", 1_000)).isEqualTo(1_300);

    schedule.published("job", 1_300);

    assertThat(schedule.dueMs("job", 60_000)).isEqualTo(60_300);
  }

  @Test
  void partitionsThatBeganApartMeetInTheSameRounds() {
    PublishSchedule early = new PublishSchedule();
    PublishSchedule late = new PublishSchedule();
    early.published("job", 1_000);
    late.published("job", 1_700);
    long roundMs = early.dueMs("job", 2_000);
    early.published("job", roundMs + 5);
    late.published("job", roundMs + 90);

    assertThat(early.dueMs("job", roundMs + 10)).isEqualTo(roundMs + 1_500);
    assertThat(late.dueMs("job", roundMs + 1_400)).isEqualTo(roundMs + 1_500);
  }
}
