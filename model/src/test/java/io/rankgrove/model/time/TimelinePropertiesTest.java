package io.rankgrove.model.time;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.internal.timeline.Timeline;
import io.rankgrove.model.internal.timeline.TimelineQuery.Content;
import io.rankgrove.testing.RangeScenario;
import io.rankgrove.testing.RangeScenario.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Ranges that are shuffled, repeated, replaced and split, against a look at every nanosecond. */
class TimelinePropertiesTest {
  private static final Map<String, Predicate<Span>> MEMBERS =
      Map.of(
          "nccl", span -> span.category().equals("kernel") && span.name().startsWith("nccl"),
          "compute", span -> span.category().equals("kernel") && span.name().equals("gemm"),
          "io", span -> span.category().equals("io"),
          "mpi", span -> span.name().startsWith("MPI_"));
  private static final String[] SHOWN = {"nccl", "compute", "io", "mpi"};

  @Property(tries = 40, seed = "20260701")
  void coverageAndLoadAreThoseOfEachNanosecond(@ForAll long seed) {
    Random random = new Random(seed);
    RangeScenario scenario = RangeScenario.generate("job", seed);
    Content content = random.nextBoolean() ? Content.LOAD : Content.COVERAGE;
    int bins = 1 + random.nextInt(random.nextBoolean() ? 20 : 400);

    Timeline timeline =
        Timelines.of(scenario.merged(), content, bins, 1 + random.nextInt(8), SHOWN);

    List<Window> lives = scenario.lives().values().stream().flatMap(List::stream).toList();
    long originNs = lives.stream().mapToLong(Window::startNs).min().orElseThrow();
    long lengthNs = lives.stream().mapToLong(Window::endNs).max().orElseThrow() - originNs;
    long widthNs = (lengthNs + bins - 1) / bins;
    assertThat(timeline.binWidthNs()).isEqualTo(widthNs);
    assertThat(timeline.rows().stream().mapToInt(Timeline.Row::rankCount).sum()).isEqualTo(5 * 5);
    for (Timeline.Row row : timeline.rows()) {
      double[] amounts = new double[bins];
      double[] observed = new double[bins];
      for (int rank : scenario.lives().keySet()) {
        for (int t = 0; t < lengthNs && row.rank() <= rank && rank <= row.lastRank(); t++) {
          if (scenario.observes(rank, originNs + t)) {
            observed[(int) (t / widthNs)]++;
            amounts[(int) (t / widthNs)] +=
                level(scenario.at(rank, originNs + t), row.category(), content);
          }
        }
      }
      Arrays.setAll(amounts, bin -> 100 * amounts[bin] / observed[bin]);
      assertThat(row.percent()).as(row.category()).isEqualTo(amounts);
    }
  }

  @Property(tries = 25, seed = "20260702")
  void exportedRangesAreCanonicalAndTheSummaryAddsUp(@ForAll long seed) {
    RangeScenario scenario = RangeScenario.generate("job", seed);

    Timeline timeline = Timelines.of(scenario.merged(), Content.RANGES, 1, 1, SHOWN);

    assertThat(timeline.ranges()).hasSize(5 * 5);
    for (Timeline.United united : timeline.ranges()) {
      assertThat(Timelines.windows(united.set()))
          .isEqualTo(runs(scenario, united.rank(), open -> has(open, united.category())));
    }
    Predicate<List<Span>> communicates = open -> has(open, "nccl") || has(open, "mpi");
    for (Timeline.RankSummary summary : timeline.summary()) {
      ToLongFunction<Predicate<List<Span>>> length =
          test -> runs(scenario, summary.rank(), test).stream().mapToLong(Window::lengthNs).sum();
      assertThat(summary.hiddenNs())
          .isEqualTo(length.applyAsLong(communicates.and(open -> has(open, "compute"))));
      assertThat(summary.exposedNs())
          .isEqualTo(length.applyAsLong(communicates.and(open -> !has(open, "compute"))));
      assertThat(summary.idleNs()).isEqualTo(length.applyAsLong(open -> !has(open, "compute")));
    }
  }

  @Property(tries = 10, seed = "20260703")
  void deliveringEverythingAgainChangesOnlyTheCountOfRepeats(@ForAll long seed) {
    RangeScenario scenario = RangeScenario.generate("job", seed);
    InMemoryJob job = scenario.merged();

    assertThat(scenario.records().stream().map(job::add)).containsOnly(Outcome.REPEATED);
    assertThat(job.status().counters().received()).isEqualTo(2L * scenario.records().size());
  }

  /** Enough ranges for the sort by digits, with times that differ in any of their bits. */
  @Property(tries = 20, seed = "20260704")
  void manyRangesFarApartUniteAsTheyDoOneByOne(@ForAll long seed) {
    Random random = new Random(seed);
    long reachNs = 1L << (12 + random.nextInt(50));
    Track.Builder track = Track.builder("a");
    List<Window> ranges = new ArrayList<>();
    for (int i = 0; i < 3_000; i++) {
      long startNs = random.nextLong(-reachNs, reachNs);
      ranges.add(new Window(startNs, startNs + random.nextLong(reachNs / 1_000)));
      track.add(startNs, ranges.get(i).endNs());
    }

    ranges.sort(Comparator.comparingLong(Window::startNs));
    List<Window> expected = new ArrayList<>();
    ranges.stream().filter(range -> !range.isEmpty()).forEach(range -> append(expected, range));
    assertThat(Timelines.windows(RangeSet.union(List.of(track.build())))).isEqualTo(expected);
  }

  private static double level(List<Span> open, String category, Content content) {
    if (content == Content.LOAD && MEMBERS.containsKey(category)) {
      return open.stream().filter(MEMBERS.get(category)).mapToDouble(Span::weight).sum();
    }
    return has(open, category) ? 1 : 0;
  }

  private static boolean has(List<Span> open, String category) {
    return Stream.of(category.split("&")).allMatch(one -> open.stream().anyMatch(MEMBERS.get(one)));
  }

  private static List<Window> runs(RangeScenario scenario, int rank, Predicate<List<Span>> test) {
    List<Window> runs = new ArrayList<>();
    LongStream.range(RangeScenario.EPOCH_NS, RangeScenario.EPOCH_NS + RangeScenario.AXIS_NS + 1)
        .filter(t -> scenario.observes(rank, t) && test.test(scenario.at(rank, t)))
        .forEach(t -> append(runs, new Window(t, t + 1)));
    return runs;
  }

  private static void append(List<Window> runs, Window next) {
    int last = runs.size() - 1;
    if (last >= 0 && runs.get(last).endNs() >= next.startNs()) {
      runs.set(last, runs.get(last).hull(next));
    } else {
      runs.add(next);
    }
  }
}
