package io.rankgrove.merge.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PublishScheduleTest {
  private final PublishSchedule pacing = new PublishSchedule();

  @Test
  void laterChangesDoNotPutOffASmallJob() {
    assertThat(pacing.changed("job", 1_000)).isEqualTo(1_300);
    assertThat(pacing.changed("job", 1_200)).isEqualTo(1_300);

    pacing.published("job", 1_300, 1);

    assertThat(pacing.changed("job", 1_400)).isEqualTo(3_300);
    assertThat(pacing.changed("job", 3_200)).isEqualTo(3_300);
  }

  @Test
  void aCostlyJobWaitsUntilItIsQuietButNotForEver() {
    pacing.published("job", 0, 1_000);

    assertThat(pacing.changed("job", 100)).isEqualTo(4_000);
    assertThat(pacing.changed("job", 10_000)).isEqualTo(11_000);
    assertThat(pacing.changed("job", 59_900)).isEqualTo(60_000);
  }
}
