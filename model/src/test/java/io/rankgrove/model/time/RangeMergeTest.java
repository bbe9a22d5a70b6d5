package io.rankgrove.model.time;

import static io.rankgrove.model.time.Timelines.track;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.split.RangesSplitter;
import io.rankgrove.model.internal.timeline.Timeline;
import io.rankgrove.model.internal.timeline.TimelineQuery.Content;
import io.rankgrove.testing.RangeScenario;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RangeMergeTest {
  private static final int LIMIT = 4_000;

  private final InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT.with(Limit.RANGES, LIMIT));

  @Test
  void aCumulativeRecordIsInvisibleUntilItsLastPartAndThenReplacesTheEarlier() {
    job.add(file(1, 0, track("a", 0, 10)));
    List<TimeRanges> parts = RangesSplitter.split(file(2, 0, track("a", 20, 30, 40, 50)), 1);

    job.add(parts.get(1));
    assertThat(united()).containsExactly(new Window(0, 10));
    job.add(parts.get(0));
    assertThat(united()).containsExactly(new Window(20, 30), new Window(40, 50));
  }

  @Test
  void aRevisionRemovesRanksThatTheNewVersionLacksAndKeepsThemOut() {
    job.add(file(1, 1, track("a", 0, 10)));
    job.add(file(2, 0, track("a", 20, 30)));

    job.revise("file", 2);

    assertThat(job.add(file(1, 2, track("a", 0, 10)))).isEqualTo(Outcome.REPEATED);
    Timeline timeline = Timelines.of(job, Content.COVERAGE, 1, 9, "a");
    assertThat(timeline.summary()).extracting(Timeline.RankSummary::rank).containsExactly(0);
    assertThat(timeline.originNs()).isEqualTo(20);
  }

  @Test
  void aFileIsKeptExactlyHoweverLarge() {
    job.add(file(1, 0, track("a", LongStream.range(0, 4L * LIMIT).toArray())));

    assertThat(united()).hasSize(2 * LIMIT);
  }

  @Test
  void smallRecordsArePackedWithoutLoss() {
    for (int i = 0; i < 1_000; i++) {
      job.add(TimeRanges.builder("job", "live", i).tracks(track("a", 7L * i, 7L * i + 3)).build());
    }

    assertThat(stored().count()).isLessThan(200);
    assertThat(united()).hasSize(1_000).allMatch(range -> range.lengthNs() == 3);
    assertThat(Timelines.of(job, Content.COVERAGE, 1, 1, "a").warnings()).isEmpty();
  }

  @Test
  void aLongJobStaysWithinTheLimitWithItsLatestRangesExactAndSaysSo() {
    InMemoryJob exact = new InMemoryJob("job", Limits.DEFAULT);
    Random random = new Random(5);
    long timeNs = RangeScenario.EPOCH_NS;
    for (int flush = 0; flush < 400; flush++) {
      Track.Builder compute = Track.builder("compute");
      Track.Builder mpi = Track.builder("mpi");
      for (int i = 0; i < 100; i++) {
        long endNs = timeNs + random.nextInt(flush < 200 ? 2_000 : 8_000);
        compute.add(timeNs, endNs, "step", 2);
        mpi.add(endNs - 500, endNs + 500);
        timeNs += 10_000 + random.nextInt(100);
      }
      TimeRanges ranges =
          TimeRanges.builder("job", "live", flush).tracks(compute.build(), mpi.build()).build();
      job.add(ranges);
      exact.add(ranges);
      assertThat(stored().mapToInt(Track::size).sum()).isLessThanOrEqualTo(LIMIT);
    }

    for (Content content : List.of(Content.COVERAGE, Content.LOAD)) {
      Timeline coarse = Timelines.of(job, content, 2, 1, "compute", "mpi");
      Timeline truth = Timelines.of(exact, content, 2, 1, "compute", "mpi");
      for (int row = 0; row < 3; row++) {
        assertThat(coarse.rows().get(row).percent())
            .containsExactly(truth.rows().get(row).percent(), within(4.0));
      }
      assertThat(coarse.resolutionNs()).isGreaterThan(10_000);
      assertThat(coarse.warnings()).singleElement().asString().contains("coarsened", "rank 0");
      assertThat(truth.resolutionNs()).isOne();
    }
    assertThat(lastBin(job)).isEqualTo(lastBin(exact));
  }

  @Property(tries = 50, seed = "20260705")
  void samplingKeepsTheLoadAtEverySampleWhetherDoneAtOnceOrInSteps(@ForAll long seed) {
    Random random = new Random(seed);
    Track.Builder builder = Track.builder("a");
    for (int i = 0; i < 100; i++) {
      int startNs = random.nextInt(1_000) - 200;
      builder.add(startNs, startNs + random.nextInt(40), "n" + i % 3, 1 + i % 2);
    }
    List<Track> tracks = List.of(builder.build());
    int most = 10 + random.nextInt(100);

    Sampled finer = Sampled.of(tracks, 1, most + 20);
    Sampled sampled = Sampled.of(finer.tracks(), finer.resolutionNs(), most);

    assertThat(sampled.tracks().stream().mapToInt(Track::size).sum()).isLessThanOrEqualTo(most);
    Bins everyNs = new Bins(-1_024, 1, 2_048);
    RangeSet window = RangeSet.of(List.of(new Window(-1_024, 1_024)));
    double[] before = everyNs.loadNs(tracks, window);
    double[] expected = new double[before.length];
    Arrays.setAll(expected, t -> before[(int) (t & -sampled.resolutionNs())]);
    assertThat(everyNs.loadNs(sampled.tracks(), window)).isEqualTo(expected);
  }

  @Test
  void moreRangesAtOneInstantThanTheLimitHoldsCannotStopTheMerge() {
    Track.Builder stacked = Track.builder("a");
    IntStream.range(0, LIMIT).forEach(i -> stacked.add(-5, 5));

    job.add(TimeRanges.builder("job", "live", 0).tracks(stacked.build()).build());

    assertThat(stored()).isEmpty();
    assertThat(Timelines.of(job, Content.COVERAGE, 1, 1).resolutionNs()).isGreaterThan(1);
  }

  private static TimeRanges file(long sequence, int rank, Track track) {
    return TimeRanges.builder("job", "file", sequence)
        .rank(rank)
        .cumulative(true)
        .tracks(track)
        .build();
  }

  private static double lastBin(InMemoryJob job) {
    return Timelines.of(job, Content.LOAD, 400, 1, "compute").rows().get(0).percent()[399];
  }

  private List<Window> united() {
    return Timelines.windows(Timelines.of(job, Content.RANGES, 1, 1, "a").ranges().get(0).set());
  }

  private Stream<Track> stored() {
    List<Track> tracks = new ArrayList<>();
    job.data()
        .ranges(Scope.ALL)
        .forEachRank((rank, blocks) -> blocks.forEach(block -> tracks.addAll(block.tracks())));
    return tracks.stream();
  }
}
