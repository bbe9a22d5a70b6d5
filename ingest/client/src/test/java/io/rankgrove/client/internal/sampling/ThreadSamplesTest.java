package io.rankgrove.client.internal.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.testing.Fragments;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class ThreadSamplesTest {
  private static final long SECOND = 1_000_000_000;
  private static final RegionDelta NO_REGIONS =
      new RegionDelta(
          Shape.EMPTY,
          List.of(),
          MetricColumn.of(Fragments.INCLUSIVE_TIME),
          new double[0],
          Fragment.NOTHING_OPEN);

  private final AtomicInteger room = new AtomicInteger(100);
  private final ThreadSamples main = new ThreadSamples(true, 0, room);
  private final SampledRegion solve = new SampledRegion(List.of("main", "step"));

  @Test
  void lateSamplesShareWhatIsLeftOfTheRegionThatWasOpenWhenTheyWereTaken() {
    main.log.move(2 * SECOND, solve);
    main.addSeen(3 * SECOND, List.of("main", "step", "read"), true, 2 * SECOND);
    main.log.move(10 * SECOND, null);
    var first = main.cut(solveFor(8), 12 * SECOND);
    main.addRunning(SECOND, List.of("main", "setUp"));
    main.addRunning(5 * SECOND, List.of("main", "step", "sweep"));
    main.addRunning(6 * SECOND, List.of("main", "step", "sweep"));
    main.addRunning(7 * SECOND, List.of("main", "retry", "step"));
    main.addRunning(13 * SECOND, List.of("main", "write"));

    GraphFrame frame = frame(first);

    assertThat(Fragments.entries(frame, "time"))
        .containsExactly(
            "program=0",
            "program/main=0",
            "program/main/setUp=4",
            "program/solve=2",
            "program/solve/read=0",
            "program/solve/read/(blocked)=2",
            "program/solve/sweep=4");
    assertThat(Fragments.entries(frame, "time (inc)"))
        .contains("program=12", "program/solve=8", "program/solve/read=2");
    assertThat(Fragments.entries(frame, "laps.time")).containsExactly("program/solve=1");
    assertThat(Fragments.entries(frame, "samples"))
        .containsExactly("program/main/setUp=1", "program/solve=1", "program/solve/sweep=2");
    assertThat(times(main.cut(NO_REGIONS, 15 * SECOND))).contains("program/main/write=3");
  }

  @Test
  void blockedTimeNeverExceedsTheExactTime() {
    main.log.move(0, solve);
    main.addSeen(SECOND, List.of("main", "step"), true, 3 * SECOND);
    main.addRunning(SECOND, List.of("main", "step", "sweep"));

    assertThat(times(main.cut(solveFor(2), 2 * SECOND)))
        .containsExactly(
            "program=0", "program/solve=0", "program/solve/(blocked)=2", "program/solve/sweep=0");
  }

  @Test
  void theTimeOfVisitsTooShortToSampleStaysInTheirRegion() {
    long nowNs = 0;
    for (; nowNs < SECOND / 2; nowNs += 50_000) {
      main.log.move(nowNs, nowNs % 100_000 == 0 ? solve : null);
    }
    main.log.move(nowNs, null);
    main.addRunning(SECOND / 4, List.of("main", "step", "unplaced"));
    main.addRunning(3 * SECOND / 4, List.of("write"));

    assertThat(times(main.cut(solveFor(0.25), SECOND)))
        .containsExactly("program=0.25", "program/solve=0.25", "program/write=0.5");
  }

  @Test
  void pastTheBoundTimeStaysInTheDeepestFrameThatExists() {
    room.set(2);
    main.addRunning(1, List.of("main", "a"));
    main.addRunning(2, List.of("main", "b", "c"));

    assertThat(times(main.cut(NO_REGIONS, 2 * SECOND)))
        .containsExactly("program=0", "program/main=1", "program/main/a=1");
  }

  @Test
  void anotherThreadIsSilentOnceItHasSaidThatItHasEnded() {
    ThreadSamples worker = new ThreadSamples(false, 0, room);
    worker.addLifetime(SECOND);
    worker.addRunning(1, List.of("work"));

    assertThat(times(worker.cut(NO_REGIONS, 5 * SECOND)))
        .containsExactly("(other threads)=0", "(other threads)/work=1");
    assertThat(fragment(worker.cut(NO_REGIONS, 6 * SECOND)).openNode())
        .isEqualTo(Fragment.NOTHING_OPEN);
    assertThat(worker.cut(NO_REGIONS, 7 * SECOND).get()).isEmpty();
  }

  private RegionDelta solveFor(double seconds) {
    Shape.Builder shape = Shape.builder();
    shape.add(Shape.ROOT, "solve");
    MetricColumn inclusive = MetricColumn.of(Fragments.INCLUSIVE_TIME, seconds).with(Field.LAPS, 1);
    return new RegionDelta(
        shape.build(), List.of(solve), inclusive, new double[] {seconds}, Fragment.NOTHING_OPEN);
  }

  private static List<String> times(Supplier<Optional<UnaryOperator<Fragment.Builder>>> cut) {
    return Fragments.entries(frame(cut), "time");
  }

  private static GraphFrame frame(Supplier<Optional<UnaryOperator<Fragment.Builder>>> cut) {
    return Fragments.merge(List.of(fragment(cut))).frame();
  }

  private static Fragment fragment(Supplier<Optional<UnaryOperator<Fragment.Builder>>> cut) {
    return cut.get().orElseThrow().apply(Fragment.builder("job", "source", 0)).build();
  }
}
