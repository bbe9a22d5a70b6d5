package io.rankgrove.merge.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.merge.internal.active.SampleJob;
import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.TreeGraphs;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.PartitionCounters;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.model.ranks.AcrossRanks;
import io.rankgrove.model.ranks.Distribution;
import io.rankgrove.model.ranks.PathRow;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedPath;
import io.rankgrove.schemas.internal.Chunk;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.Mutations;
import io.rankgrove.testing.SampledFragments;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Both stages' summing up, in the small heap that this module's unit tests have. */
class PartialTest {
  private static final Metric RATE = new Metric("rate", "", 10, false, false, Combine.SUM, true);
  private static final Metric PEAK = new Metric("peak", "B", 1, true, false, Combine.MAX, false);

  @Test
  void theMergedTreeSaysWhichPathsAreSampled() {
    Fragment delta = SampledFragments.delta(0, 0, "program > ~main > MPI_Recv=1").build();

    MergedTree tree =
        tree(List.of(partial(List.of(delta), Publishing.plenty())), Publishing.plenty());

    assertThat(tree.paths())
        .map(path -> path.node().isSampled())
        .containsExactly(false, true, false);
  }

  @Test
  void randomJobsHaveTheStatisticsOfTheViewAcrossRanksInAFramesOrder() {
    Random random = new Random(15);
    for (int round = 0; round < 40; round++) {
      List<Fragment> all =
          IntStream.range(0, 1 + random.nextInt(40)).mapToObj(n -> delta(random, n)).toList();
      List<Deque<byte[]>> partials = new ArrayList<>();
      for (int partition = 0; partition < 3; partition++) {
        int own = partition;
        partials.add(
            partial(all.stream().filter(f -> f.rank() % 3 == own).toList(), Publishing.plenty()));
      }

      MergedTree tree = tree(partials, Publishing.plenty());

      GraphFrame frame = Fragments.merge(all).frame();
      assertThat(tree.paths().stream().mapToLong(MergedPath::id).toArray())
          .containsExactly(TreeGraphs.pathIds(frame.graph()));
      assertThat(tree.metrics()).hasSize(5);
      for (MergedTree.MergedMetric metric : tree.metrics()) {
        Map<Long, Measure> measures = new HashMap<>();
        tree.paths()
            .forEach(
                path -> path.measure(metric.name()).ifPresent(m -> measures.put(path.id(), m)));
        List<PathRow> rows =
            new AcrossRanks().metric(metric.name()).report(Fragments.merge(all)).rows();
        // The view lists no row of zeros.
        measures.values().removeIf(it -> Math.max(-it.min(), it.max()) < 1e-12);
        assertThat(measures).hasSameSizeAs(rows);
        rows.forEach(row -> assertSame(measures.get(row.pathId()), row.distribution()));
      }
    }
  }

  @Test
  void largeNearlyEqualValuesKeepTheirDeviation() {
    List<Fragment> ranks =
        IntStream.range(0, 100)
            .mapToObj(
                rank -> Fragments.of(Fragments.TIME, "a=" + (1e12 + rank % 2)).rank(rank).build())
            .toList();

    MergedTree tree = tree(List.of(partial(ranks, Publishing.plenty())), Publishing.plenty());

    assertThat(tree.paths().get(0).measure("time").orElseThrow().stddev()).isEqualTo(0.5);
  }

  @Test
  void manyMetricsOnOneNodeCostNothingAtTheOthers() {
    List<MetricColumn> columns =
        IntStream.range(0, 999)
            .mapToObj(m -> MetricColumn.of(Metric.exclusive("m" + m, ""), m))
            .toList();
    List<Fragment> fragments =
        List.of(
            flat(20_000).build(),
            Fragments.of(Fragments.TIME, "z=1").sequence(1).columns(columns).build());

    Deque<byte[]> partial = partial(fragments, new MemoryAllowance(8 << 20));
    MergedTree tree = tree(List.of(partial), new MemoryAllowance(8 << 20));

    assertThat(tree.paths()).hasSize(20_001);
    assertThat(tree.paths().get(0).measures()).hasSize(2);
    assertThat(tree.paths().get(20_000).measures()).hasSize(2 * 999);
    assertThat(tree.paths().get(20_000).measure("m998").orElseThrow().total()).isEqualTo(998);
  }

  @Test
  void aTreeThatCannotFitKeepsItsStateAndNamesTheRemedy() {
    List<Fragment> large = List.of(flat(30_000).rankCount(1).last(true).build());
    assertThatThrownBy(() -> partial(large, new MemoryAllowance(2 << 20)))
        .isInstanceOf(MemoryAllowance.ExceededException.class);

    // Too little for the partial, and too little for the tree.
    for (int megabytes : new int[] {1, 3}) {
      MergedTree tree =
          tree(List.of(partial(large, Publishing.plenty())), new MemoryAllowance(megabytes << 20));

      assertThat(tree.paths()).isEmpty();
      assertThat(tree.state()).isEqualTo(JobState.COMPLETE);
      assertThat(tree.warnings()).singleElement().asString().contains(megabytes + " MB", "-Xmx");
    }
  }

  @Test
  void onePartitionsFailureTakesAwayAllPathsAndIsNamed() {
    MergedTree tree =
        tree(
            List.of(
                partial(List.of(flat(2).build()), Publishing.plenty()),
                PartialWriter.withoutPaths(JobProgress.NONE, new OutOfMemoryError())),
            Publishing.plenty());

    assertThat(tree.paths()).isEmpty();
    assertThat(tree.warnings()).singleElement().asString().contains("ran out of memory");
  }

  @Test
  void aPartialIsNotReadWhileAnotherIsReplacingIt() {
    TreeStore store = Publishing.storeOf(List.of(List.of(new byte[1], new byte[1], new byte[1])));
    store.saveChunk(0, new Chunk(Publishing.JOB, 2, 0, 3, new byte[1]));
    assertThat(new StoredPartials(store, Publishing.JOB, 1).read(Publishing.plenty()))
        .isEqualTo(StoredPartials.State.INCOMPLETE);

    store.saveChunk(0, new Chunk(Publishing.JOB, 3, 0, 1, new byte[1]));
    assertThat(new StoredPartials(store, Publishing.JOB, 1).read(Publishing.plenty()))
        .isEqualTo(StoredPartials.State.READ);

    store.removePartial(Publishing.JOB, 0);
    assertThat(store.hasPartials(Publishing.JOB)).isFalse();
  }

  @Test
  void aMutatedPartialCanBeAddedOrIsRefused() {
    try (OpenJobPart part = SampleJob.source().open(SampleJob.NAME, Scope.ALL).orElseThrow()) {
      byte[] valid = PartialWriter.summarize(part.progress(), part, Publishing.plenty()).element();

      Mutations.assertReadOrRefused(
          Arrays.copyOfRange(valid, StoredFormat.start().size(), valid.length),
          afterVersion ->
              new PathMerge(List.of(paths(valid), paths(withVersion(afterVersion))))
                  .forEachPath(path -> {}),
          BadInputException.class);
    }
  }

  private static void assertSame(Measure measure, Distribution expected) {
    assertThat(measure.ranks()).isEqualTo(expected.count());
    assertThat(measure.mean()).isCloseTo(expected.mean(), within(1e-9));
    assertThat(measure.stddev()).isCloseTo(expected.stddev(), within(1e-9));
    assertThat(measure)
        .extracting(Measure::min, Measure::minRank, Measure::max, Measure::maxRank)
        .containsExactly(
            expected.min(), expected.minAt().rank(), expected.max(), expected.maxAt().rank());
  }

  private static Fragment delta(Random random, int sequence) {
    Shape.Builder shape = Shape.builder();
    int size = 1 + random.nextInt(12);
    for (int node = 0; node < size; node++) {
      int parent = random.nextInt(node + 1) - 1;
      shape.add(parent < 0 ? Shape.ROOT : parent, "f" + random.nextInt(3));
    }
    return Fragment.builder(Publishing.JOB, "source", sequence)
        .rank(random.nextInt(12))
        .thread(random.nextInt(2))
        .shape(shape.build())
        .columns(
            MetricColumn.of(Fragments.TIME, numbers(random, size)),
            MetricColumn.of(PEAK, numbers(random, size)),
            MetricColumn.of(RATE, numbers(random, size))
                .with(Field.DENOMINATOR, random.ints(size, 0, 3).asDoubleStream().toArray()))
        .build();
  }

  /** Few distinct values, so that ranks tie. */
  private static double[] numbers(Random random, int size) {
    return random.ints(size, 0, 5).asDoubleStream().toArray();
  }

  private static Fragment.Builder flat(int size) {
    return Fragments.tree(size, node -> Shape.ROOT);
  }

  private static Deque<byte[]> partial(List<Fragment> fragments, MemoryAllowance memory) {
    try (JobSnapshot job = Fragments.merge(fragments).data().open(Scope.ALL)) {
      JobStatus status = job.status();
      JobProgress progress =
          new JobProgress(
              PartitionCounters.EMPTY, status.rankCount(), status.ranks(), Map.of(), Map.of());
      return PartialWriter.summarize(progress, job.parts().get(0), memory);
    }
  }

  private static MergedTree tree(List<Deque<byte[]>> partials, MemoryAllowance memory) {
    return Publishing.tree(Publishing.storeOf(partials), Publishing.JOB, memory);
  }

  private static PartialPaths paths(byte[] partial) {
    return Partial.open(new ArrayDeque<>(List.of(partial)), Publishing.plenty()).paths().get();
  }

  /** Another version is refused by name, before anything is decoded. */
  private static byte[] withVersion(byte[] rest) {
    byte[] version = StoredFormat.start().toBytes();
    return ByteBuffer.allocate(version.length + rest.length).put(version).put(rest).array();
  }
}
