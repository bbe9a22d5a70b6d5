package io.rankgrove.model.time;

import static io.rankgrove.model.time.Timelines.track;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.testing.RangeScenario;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RangeArithmeticTest {
  private static final long LIMIT = Window.TIME_LIMIT_NS;

  @Test
  void rangesNineNanosecondsApartStayApartAtTimesThatADoubleCannotHold() {
    long t = RangeScenario.EPOCH_NS;

    RangeSet set = RangeSet.union(List.of(track("a", t + 10, t + 11, t, t + 1, t + 5, t + 5)));

    assertThat(Timelines.windows(set))
        .containsExactly(new Window(t, t + 1), new Window(t + 10, t + 11));
  }

  @Test
  void theWidestAxisOverflowsNothing() {
    Window all = new Window(1 - LIMIT, LIMIT - 1);
    Track.Builder stacked = Track.builder("a");
    IntStream.range(0, 1_000).forEach(i -> stacked.add(all.startNs(), all.endNs(), "a", 1e15));
    RangeSet window = RangeSet.of(List.of(all));
    Bins bins = Bins.over(all, 2);

    assertThat(bins.coveredNs(window)).containsExactly(LIMIT - 1, LIMIT - 1);
    assertThat(bins.loadNs(List.of(stacked.build()), window))
        .containsExactly(1e18 * 0x1p62, 1e18 * 0x1p62);
    assertThatThrownBy(() -> Bins.over(all, 4)).hasMessageContaining("64 bits");
  }

  @Test
  void weightsThatNoBinaryFractionHoldsLeaveIdleBinsAtExactlyZero() {
    Track track =
        Track.builder("a").add(0, 20, "a", 0.1).add(5, 15, "a", 0.7).add(3, 9, "a", 1e3).build();

    double[] load =
        new Bins(0, 10, 4).loadNs(List.of(track), RangeSet.of(List.of(new Window(0, 40))));

    assertThat(load).containsExactly(new double[] {6004.5, 4.5, 0, 0}, within(1e-12));
    assertThat(load[2]).isZero();
  }

  @Test
  void aWrongRangeIsRefusedWithItsPlace() {
    assertThatThrownBy(() -> Track.builder("kernel", "stream 7").add(1, 2).add(8, 6).build())
        .isInstanceOf(InvalidFragmentException.class)
        .hasMessageContaining(
            "range 1 of category 'kernel' on 'stream 7' ends at 6 ns, before its start at 8");
    assertThatThrownBy(() -> track("a", 0, LIMIT)).hasMessageContaining("past the limit of 2^62");
    assertThatThrownBy(() -> new Window(5, 4)).hasMessageContaining("the window ends at 4 ns");
    for (double weight : new double[] {-1, Double.NaN, Double.POSITIVE_INFINITY}) {
      assertThatThrownBy(() -> Track.builder("a").add(0, 1, "a", weight).build())
          .hasMessageContaining("range 0 of category 'a' has the weight " + weight);
    }
  }
}
