package io.rankgrove.views.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StretchesTest {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-03-01T15:00:00+01:00");

  @ParameterizedTest
  @CsvSource({
    "14:30, 2026-03-01T13:30:00Z",
    "9:05:07, 2026-03-01T08:05:07Z",
    "23:00, 2026-02-28T22:00:00Z",
    "12:00 utc, 2026-03-01T12:00:00Z",
    "2026-02-27, 2026-02-26T23:00:00Z",
    "2026-02-27 14:30, 2026-02-27T13:30:00Z",
    "2026-02-27t14:30:00.5z, 2026-02-27T14:30:00.500Z",
    "2026-02-27T14:30-0500, 2026-02-27T19:30:00Z"
  })
  void aClockTimeIsLocalUnlessItHasAZoneAndPastUnlessItHasADate(String typed, Instant meant) {
    assertThat(Stretches.clockTime(typed, NOW)).contains(meant);
  }

  @ParameterizedTest
  @ValueSource(strings = {"25:00", "2026-02-30", "12:00+99:00"})
  void anImpossibleTimeIsRefusedWithExamples(String typed) {
    assertThatThrownBy(() -> Stretches.clockTime(typed, NOW))
        .hasMessageContaining("is not a moment such as 14:30");
  }
}
