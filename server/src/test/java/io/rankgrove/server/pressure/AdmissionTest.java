package io.rankgrove.server.pressure;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a model of the merger, which works at a fixed rate and commits twice a second. */
class AdmissionTest {
  private static final int MIB = 1 << 20;
  private static final int STEP_MS = 10;
  private static final int COMMIT_MS = 500;

  private long nowMs;
  private long backlogRecords;
  private final Admission admission =
      new Admission(
          new Disk("data", () -> Long.MAX_VALUE / 2, 0),
          () -> backlogRecords,
          () -> TimeUnit.MILLISECONDS.toNanos(nowMs));
  private final Deque<Queued> uncommitted = new ArrayDeque<>();
  private double busyUntilMs;
  private double workedMs;

  private record Queued(Admission.Slice slice, double mergedAtMs) {}

  @ParameterizedTest
  @CsvSource({"15, 1", "100, 1", "500, 1", "15, 20", "100, 20", "15, 1000000", "500, 1000000"})
  void aFloodKeepsTheMergerBusyAndDelaysAnotherJobByLessThanTwoSeconds(
      int mibPerSecond, int floodingJobs) {
    int sent = 0;
    while (nowMs < 60_000) {
      for (int i = 0; i < 8; i++) {
        offer("flood" + sent++ % floodingJobs, MIB, mibPerSecond);
      }
      if (nowMs % 250 == 0) {
        assertThat(offer("light", 10_000, mibPerSecond)).isTrue();
        assertThat(busyUntilMs - nowMs).isLessThan(2_000);
      }
      step();
    }

    assertThat(workedMs).isGreaterThan(0.8 * nowMs);
  }

  @Test
  void aBusyJobThatIsTheLighterOneIsNeverRefused() {
    while (nowMs < 60_000) {
      offer("flood", 4 * MIB, 100);
      if (nowMs >= 5_000 && nowMs % 100 == 0) {
        assertThat(offer("steady", MIB, 100)).as("at %s ms", nowMs).isTrue();
      }
      step();
    }
  }

  @Test
  void aCostlyJobDoesNotFillAWindowThatWasMeasuredOnCheapRecords() {
    while (nowMs < 30_000) {
      boolean cheap = nowMs < 10_000;
      if (cheap || nowMs > 15_000) {
        offer(cheap ? "cheap" : "costly", 4 * MIB, cheap ? 300 : 15);
      }
      assertThat(busyUntilMs - nowMs).isLessThan(2_000);
      step();
    }
  }

  @Test
  void aSteadyJobIsNotRefusedWhileTheMergerIsAway() {
    for (; nowMs < 120_000; nowMs += 1_000) {
      for (int rank = 0; rank < 128; rank++) {
        assertThat(offer("steady", 10_000, 100)).as("at %s ms", nowMs).isTrue();
      }
    }

    backlogRecords = Admission.MOST_RECORDS;
    assertThat(offer("steady", 10_000, 100)).isFalse();
  }

  @Test
  void pastTheOuterBoundsEvenALightJobIsRefused() {
    backlogRecords = Admission.MOST_RECORDS;
    assertThat(offer("light", 1, 1)).isFalse();
    assertThatThrownBy(() -> admission.admitEnding("light", 1))
        .isInstanceOf(OverloadedException.class);

    backlogRecords = 0;
    assertThat(offer("huge", Admission.MOST_WEIGHT, 1)).isTrue();
    assertThat(offer("light", 1, 1)).isFalse();
  }

  @Test
  void anAdmittedRequestStopsWaitingForAMergerThatIsAway() {
    try (Admission.Permit permit = admission.admit("job", 2 * Admission.FIRST_WINDOW)) {
      assertThat(permit.next(Admission.FIRST_WINDOW)).isCompleted();
      CompletableFuture<Admission.Slice> rest = permit.next(Admission.FIRST_WINDOW);
      assertThat(rest).isNotDone();

      nowMs += 10_000;

      assertThat(rest).succeedsWithin(Duration.ofSeconds(30));
    }
  }

  private boolean offer(String job, long weight, int mibPerSecond) {
    try (Admission.Permit permit = admission.admit(job, weight)) {
      double costMs = 1_000.0 * weight / MIB / mibPerSecond;
      workedMs += costMs;
      busyUntilMs = Math.max(busyUntilMs, (double) nowMs) + costMs;
      uncommitted.add(new Queued(requireNonNull(permit.next(weight).getNow(null)), busyUntilMs));
      return true;
    } catch (OverloadedException refused) {
      return false;
    }
  }

  private void step() {
    nowMs += STEP_MS;
    while (nowMs % COMMIT_MS == 0
        && !uncommitted.isEmpty()
        && uncommitted.getFirst().mergedAtMs <= nowMs) {
      uncommitted.removeFirst().slice.merged();
    }
  }
}
