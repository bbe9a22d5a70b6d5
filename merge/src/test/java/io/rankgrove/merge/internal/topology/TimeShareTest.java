package io.rankgrove.merge.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeShareTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void busyTasksDivideAFifthOfTheTimeEvenly(int tasks) {
    TimeShare share = new TimeShare();
    long[] restUntil = new long[tasks];
    int[] worked = new int[tasks];
    for (long now = 0; now < 10_000; now++) {
      for (int task = 0; task < tasks; task++) {
        if (restUntil[task] <= now) {
          now += 10;
          worked[task] += 10;
          restUntil[task] = now + share.restNsAfter(now - 10, now);
        }
      }
    }

    for (int work : worked) {
      assertThat(work).isBetween(2_000 / tasks - 40, 2_000 / tasks + 10);
    }
  }
}
