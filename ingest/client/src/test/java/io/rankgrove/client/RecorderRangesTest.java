package io.rankgrove.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecorderRangesTest extends RecorderFixture {
  @Test
  void sendsTheChosenRegionsOfEveryThreadUnderTheirCategories() {
    try (Recorder recorder = builder(NEVER).ranges("solve", "io=write*").start(sink)) {
      work(recorder, "solve", 2);
      work(recorder, "solver", 1);
      work(recorder, "write (a.h5)", 3);
      onNewThread(() -> work(recorder, "solve", 1));
      pass(1);
    }

    assertThat(sent())
        .containsExactly("0 solve solve 0-2", "0 io write (a.h5) 3-6", "1 solve solve 6-7");
    assertThat(sink.ranges.get(0).window().lengthNs()).isEqualTo(8_000_000_000L);
  }

  @Test
  void anOpenRegionIsSentUpToEachFlushAndGoesOnFromThere() {
    try (Recorder recorder = builder(OFTEN).ranges("main").start(sink);
        Region main = recorder.region("main")) {
      pass(2);
      eventually(() -> assertThat(sent()).hasSize(1));
      pass(3);
    }

    assertThat(sent()).containsExactly("0 main main 0-2", "0 main main 2-5");
  }

  @Test
  void aFullBufferKeepsTheBusyTime() {
    int calls = RangeLog.MAX_RANGES + 100;
    try (Recorder recorder = builder(NEVER).ranges("*").start(sink)) {
      for (int call = 0; call < calls; call++) {
        work(recorder, "step", 1);
        pass(1);
      }
    }

    Track track = sink.ranges.get(0).tracks().get(0);
    assertThat(track.size()).isEqualTo(RangeLog.MAX_RANGES);
    assertThat(
            IntStream.range(0, track.size())
                .mapToLong(i -> track.endNs(i) - track.startNs(i))
                .sum())
        .isEqualTo(calls * 1_000_000_000L);
  }

  @Test
  void noRangesAreSentUnlessChosen() {
    try (Recorder recorder = start(NEVER)) {
      work(recorder, "solve", 2);
    }

    assertThat(sink.ranges).isEmpty();
  }

  private List<String> sent() {
    List<String> lines = new ArrayList<>();
    for (TimeRanges record : sink.ranges) {
      long zeroNs = record.window().startNs();
      for (Track track : record.tracks()) {
        for (int i = 0; i < track.size(); i++) {
          lines.add(
              "%s %s %s %s-%s"
                  .formatted(
                      record.thread(),
                      track.category(),
                      track.name(i),
                      (track.startNs(i) - zeroNs) / 1_000_000_000,
                      (track.endNs(i) - zeroNs) / 1_000_000_000));
        }
      }
    }
    return lines;
  }
}
