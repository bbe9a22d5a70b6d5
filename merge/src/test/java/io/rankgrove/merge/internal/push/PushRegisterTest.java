package io.rankgrove.merge.internal.push;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.Fragment;
import io.rankgrove.schemas.internal.push.PushClaim;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What depends on when pushes arrive, and what the register keeps. Times are in seconds. */
class PushRegisterTest {
  private static final int DAY = 86_400;

  private final Map<String, String> stored = new HashMap<>();
  private int reads;
  private final PushRegister register =
      new PushRegister(
          key -> {
            reads++;
            return stored.get(key);
          },
          (key, text) -> stored.compute(key, (unused, earlier) -> text));

  @Test
  void keepsTheTicketsOfTheLastHourAndNoneOfProcessesThatAreGone() {
    for (int day = 0; day < 3; day++) {
      for (int push = 0; push < 1_500; push++) {
        int from = day * DAY + push;
        place(push(day, from, from, from + 1), from + 1);
      }
    }

    assertThat(stored.keySet().stream().filter(key -> key.contains("ticket"))).hasSize(1_500);
    assertThat(stored).hasSizeLessThan(2 * 1_500 + 10);
    assertThat(place(push(2, 2 * DAY, 2 * DAY, 2 * DAY + 1), 2 * DAY + 3_000).sequence())
        .as("a retry")
        .isZero();
    assertThat(place(push(0, -1, 3 * DAY, 3 * DAY + 1), 3 * DAY + 1))
        .as("a process that is back")
        .extracting(Fragment::rank, Fragment::sequence)
        .containsExactly(0, 1_500L);
  }

  @Test
  void readsLittleForAlikeProcessesAndRefusesMoreThanItCanFollow() {
    for (int process = 0; process < 1_024; process++) {
      reads = 0;
      assertThat(place(push(0, process, 0, 10), 10).rank()).isEqualTo(process);
      assertThat(reads).isLessThan(10);
    }

    assertThatThrownBy(() -> place(push(0, -1, 0, 10), 10))
        .hasMessageContaining("give each the label rank or instance");
    assertThat(place(push(0, -2, 10, 20), 20).rank()).isZero();
    assertThat(place(push(0, -3, 0, 20), DAY).rank()).as("once they are gone").isEqualTo(1_024);
  }

  @Test
  void anOddSpanLengthensTheIntervalOnlySoFarAndForAWhile() {
    assertThat(intervals(push(0, 0, 0, DAY), DAY)).containsExactly("300");
    assertThat(intervals(push(0, 1, DAY, DAY + 10), DAY + 10)).isEmpty();
    assertThat(intervals(push(0, 2, DAY + 1_000, DAY + 1_010), DAY + 1_010)).containsExactly("10");
    assertThat(intervals(push(0, 3, 2 * DAY, 2 * DAY + 9), 2 * DAY + 9)).isEmpty();
  }

  @Test
  void aSnapshotOfTheFutureIsReplacedByTheNext() {
    Fragment odd = place(push(0, 0, DAY, DAY + 10).cumulative(true), 10);
    Fragment next = place(push(0, 1, 10, 20).cumulative(true), 20);

    assertThat(next.source()).isEqualTo(odd.source());
    assertThat(next.sequence()).isGreaterThan(odd.sequence());
  }

  private List<String> intervals(Fragment.Builder push, long arrival) {
    return register.place(push.build(), SECONDS.toMillis(arrival)).stream()
        .map(fragment -> fragment.metadata().getOrDefault(Fragment.PUSH_INTERVAL, ""))
        .filter(text -> !text.isEmpty())
        .toList();
  }

  private Fragment place(Fragment.Builder push, long arrival) {
    List<Fragment> placed = register.place(push.build(), SECONDS.toMillis(arrival));
    return placed.get(placed.size() - 1);
  }

  private static Fragment.Builder push(long group, long digest, long from, long until) {
    PushClaim claim =
        new PushClaim(
            PushClaim.NO_RANK,
            group,
            0,
            0,
            0,
            PushClaim.NO_CONNECTION,
            digest,
            SECONDS.toNanos(from),
            SECONDS.toNanos(until),
            0);
    return Fragment.builder("app", claim.toSource(), 0);
  }
}
