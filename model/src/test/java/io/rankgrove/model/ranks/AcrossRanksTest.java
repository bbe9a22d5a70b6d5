package io.rankgrove.model.ranks;

import static io.rankgrove.testing.Fragments.INCLUSIVE_TIME;
import static io.rankgrove.testing.Fragments.TIME;
import static io.rankgrove.testing.Fragments.merge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.heap.HeapStorage;
import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcrossRanksTest {
  @Test
  void givesEveryStatisticOverTheRanksThatRanAPath() {
    InMemoryJob job = ranks("f=4", "f=1", "g=9", "f=10", "f=5");

    PathRow row = new AcrossRanks().path("f").percentiles(List.of(25.0)).report(job).rows().get(0);

    assertThat(row.ranks()).isEqualTo(4);
    assertThat(row.distribution())
        .isEqualTo(
            new Distribution(
                4,
                1,
                20,
                1,
                rank(1),
                10,
                rank(3),
                Math.sqrt(10.5),
                4.5,
                new TreeMap<>(Map.of(25.0, 3.25)),
                0,
                List.of()));
    assertThat(row.distribution().imbalance()).isEqualTo(2);
    assertThat(row.distribution().saving()).isEqualTo(10 - 20 / 5.0);
  }

  @Test
  void blamesTheRankThatComputesLongestAndNotThoseThatWaitForIt() {
    String fast = "main=10 main/compute=2 main/MPI_Allreduce=7 main/MPI_Allreduce/poll=6";
    InMemoryJob job =
        merge(
            IntStream.range(0, 4)
                .mapToObj(
                    rank ->
                        Fragments.of(
                                INCLUSIVE_TIME,
                                (rank == 2 ? "main=10 main/compute=9" : fast).split(" "))
                            .rank(rank)
                            .host("node" + rank)
                            .build())
                .toList());

    RankReport report = new AcrossRanks().report(job);

    assertThat(report.metric().name()).isEqualTo("time");
    assertThat(report.balance())
        .isEqualTo(
            new Balance(
                2, "node2", 10, 0, 4.75, 5.25, 3, OptionalInt.of(report.rows().get(0).node())));
    assertThat(names(report)).containsExactly("compute", "main", "poll", "MPI_Allreduce");
    assertThat(report.rows())
        .extracting(PathRow::waiting)
        .containsExactly(false, false, true, true);
    assertThat(report.rows().get(0).distribution().outliers()).containsExactly(rank(2));
  }

  @Test
  void findsTheExcessOnAPathThatOnlyTheSlowRankRuns() {
    RankReport report =
        new AcrossRanks().report(ranks("step=2", "step=2.1 checkpoint=5", "step=2").data());

    assertThat(report.graph().path(report.balance().excessNode().orElseThrow()))
        .containsExactly("checkpoint");
  }

  @Test
  void takesTheUsersWordForWhatIsWaiting() {
    InMemoryJob job = ranks("work=1 idle=9", "work=3 idle=1");

    assertThat(new AcrossRanks().report(job).balance().slowRank()).isZero();
    assertThat(new AcrossRanks().waiting("idle"::equals).report(job).balance().slowRank()).isOne();
  }

  @Test
  void sortsByAnyStatisticInEitherDirection() {
    JobData job = ranks("big=100 skewed=1 flat=5", "big=110 skewed=7 flat=5").data();

    assertThat(names(new AcrossRanks().report(job))).containsExactly("big", "skewed", "flat");
    assertThat(names(new AcrossRanks().sortBy(Statistic.IMBALANCE).top(1).report(job)))
        .containsExactly("skewed");
    assertThat(names(new AcrossRanks().sortByPercentile(10).ascending().report(job)))
        .containsExactly("skewed", "flat", "big");
    assertThat(
            new AcrossRanks()
                .sortByPercentile(10)
                .percentiles(List.of(75.0))
                .report(job)
                .rows()
                .get(0)
                .distribution()
                .percentiles())
        .containsOnlyKeys(10.0, 75.0);
  }

  @ParameterizedTest
  @CsvSource({
    // Rank 0 has threads with 6 and 2, and rank 1 one with 0 and one without the path.
    "WEAK, f, 4, 2, 1",
    "WEAK_THREADED, f, 2, 4, 4",
    "STRONG, f, 1, 8, 8",
    "WEAK_THREADED, zero, 4, 0, 0"
  })
  void followsExtraPsRules(Scaling scaling, String path, int count, double mean, double median) {
    InMemoryJob job =
        merge(
            Fragments.of(TIME, "f=6", "zero=0"),
            Fragments.of(TIME, "f=2").thread(1),
            Fragments.of(TIME, "f=0").rank(1),
            Fragments.of(TIME, "other=1").rank(1).thread(1));

    Distribution values =
        new AcrossRanks().scaling(scaling).path(path).report(job).rows().get(0).distribution();

    assertThat(List.of(values.count(), values.mean(), values.median()))
        .containsExactly(count, mean, median);
  }

  @Test
  void groupsConsecutiveRanksAsTimemoryDoes() {
    String[] eleven = IntStream.range(0, 11).mapToObj(rank -> "f=" + rank).toArray(String[]::new);

    RankReport report = new AcrossRanks().nodeCount(3).path("f").report(ranks(eleven).data());

    assertThat(report.values().keySet()).map(Place::describe).containsExactly("0-3", "4-7", "8-10");
    assertThat(report.values().values()).containsExactly(6.0, 22.0, 27.0);
  }

  @Test
  void findsAPathByItsEndOrItsIdAndListsRivals() {
    JobData job = ranks("main/a/send=1 main/b/send=2 main/v<a>b>=3", "main/a/send=4").data();
    RankReport report = new AcrossRanks().path("b > send").report(job);
    String id = HexFormat.of().toHexDigits(report.rows().get(0).pathId());

    assertThat(report.values().values()).containsExactly(2.0, Double.NaN);
    for (String text : List.of("main->b->send", "main/b/send", id)) {
      assertThat(new AcrossRanks().path(text).report(job).rows()).isEqualTo(report.rows());
    }
    assertThat(names(new AcrossRanks().path("main>v<a>b>").report(job))).containsExactly("v<a>b>");
    assertThatThrownBy(() -> new AcrossRanks().path("send").report(job))
        .hasMessageContainingAll("2 call paths", id);
    assertThatThrownBy(() -> new AcrossRanks().path("end").report(job))
        .hasMessageContaining("no call path");
    assertThatThrownBy(() -> new AcrossRanks().path("main").report(job))
        .hasMessageContaining("no rank has a value");
  }

  @Test
  void followsTheHotPathIntoWorkersAndStopsWhereOwnTimeDominates() {
    InMemoryJob job =
        merge(
            Fragments.of(INCLUSIVE_TIME, "main=10", "main/io=5", "main/parallel=4"),
            Fragments.of(INCLUSIVE_TIME, "main/parallel/kernel=9", "main/parallel/kernel/log=1")
                .thread(1));

    RankReport report = new AcrossRanks().hotPath().report(job);

    assertThat(names(report)).containsExactly("main", "parallel", "kernel");
    assertThat(report.metric().name()).isEqualTo("time (inc)");
  }

  @Test
  void followsTheHotPathOfACallGraphRoundACycleOnce() {
    Shape.Builder shape = Shape.builder();
    shape.link(shape.add(Shape.ROOT, "a"), shape.add(Shape.ROOT, "b"));
    shape.link(1, 0);
    InMemoryJob job =
        merge(
            Fragments.of(TIME).shape(shape.build()).columns(MetricColumn.of(INCLUSIVE_TIME, 5, 4)));

    RankReport report = new AcrossRanks().hotPath().report(job);

    assertThat(names(report)).containsExactly("a", "b");
    assertThat(report.balance()).isNull();
  }

  @Test
  void flagsMissingRanksAndUnfinishedOnesThatHaveGoneQuiet() {
    HeapStorage storage = new HeapStorage();
    JobMerger merger = new JobMerger(storage, Limits.DEFAULT);
    merger.merge(Fragments.of(TIME, "f=1").rankCount(4).last(true).build(), 0);
    merger.merge(Fragments.of(TIME, "f=1").rank(1).build(), 0);
    merger.merge(Fragments.of(TIME, "f=1").rank(2).build(), 40_000);
    JobStatus status = storage.progress().status("job", 45_000, Duration.ofMinutes(1));
    JobData live = scope -> new JobSnapshot(status, true, List.of(storage.part(scope)));

    RankReport report = new AcrossRanks().report(live);

    assertThat(report.staleRanks()).containsExactly(1);
    assertThat(report.warnings()).hasSize(2).contains("no data from rank 3");
    assertThat(new AcrossRanks().staleAfter(Duration.ofSeconds(4)).report(live).staleRanks())
        .containsExactly(1, 2);
  }

  @Test
  void findsAMetricThatTheFirstRankLacksAndListsTheKnownOnes() {
    JobData job =
        merge(
                Fragments.of(Metric.exclusive("bytes", "B"), "f=1"),
                Fragments.of(TIME, "f=3").rank(1))
            .data();

    assertThat(new AcrossRanks().report(job).rows().get(0).distribution().sum()).isEqualTo(3);
    assertThat(new AcrossRanks().metric("TIME(inc)").report(job).metric().name())
        .isEqualTo("time (inc)");
    assertThatThrownBy(() -> new AcrossRanks().metric("tiem").report(job))
        .hasMessageContainingAll("bytes", "time (inc)");
    assertThatThrownBy(() -> new AcrossRanks().report(merge(List.of()).data()))
        .hasMessageContaining("no values");
  }

  @Test
  void readsAJobOnceWithoutStatisticsIfItFitsABatchAndAgainIfNot() {
    JobData job = ranks("a=1 b=2 c=3 d=4", "a=2 b=2 c=5 d=4").data();
    List<Scope> reads = new ArrayList<>();
    JobData counted =
        scope -> {
          reads.add(scope);
          return job.open(scope);
        };

    RankReport atOnce = new AcrossRanks().report(counted);
    assertThat(reads).containsExactly(Scope.ALL.withoutStatistics());

    assertThat(new AcrossRanks().batchValues(4).report(counted).rows()).isEqualTo(atOnce.rows());
    assertThat(reads).hasSize(1 + 2);
  }

  @Test
  void handlesAPathTenThousandDeep() {
    JobData job = merge(Fragments.tree(10_000, node -> node - 1)).data();

    assertThat(new AcrossRanks().hotPath().report(job).rows()).hasSize(10_000);
    assertThat(new AcrossRanks().path("n9998 > n9999").report(job).rows()).hasSize(1);
  }

  private static InMemoryJob ranks(String... entriesByRank) {
    return merge(
        IntStream.range(0, entriesByRank.length)
            .mapToObj(rank -> Fragments.of(TIME, entriesByRank[rank].split(" ")).rank(rank).build())
            .toList());
  }

  private static Place rank(int rank) {
    return new Place(rank, rank, Location.MERGED);
  }

  private static List<String> names(RankReport report) {
    return report.rows().stream().map(row -> report.graph().node(row.node()).name()).toList();
  }
}
