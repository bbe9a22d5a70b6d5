package io.rankgrove.merge.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.rankgrove.client.MergedTrees;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Shape;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

class MergedTopicIT {
  private final Pipeline pipeline = Pipeline.get();

  private static Fragment.Builder times(String job, int rank, String... entries) {
    return Fragments.of(Fragments.TIME, entries).job(job).rank(rank);
  }

  @Test
  void aTreeCarriesStatisticsAcrossTheRanksOfAllPartitions() {
    List<Fragment> fragments = new ArrayList<>();
    for (int rank = 0; rank < 256; rank++) {
      fragments.add(
          times("across", rank, "main=1", "main/solve=" + rank).rankCount(256).last(true).build());
    }
    fragments.add(
        times("across", 200, "main/rare=4", "main/solve=100").thread(1).rankCount(256).build());
    pipeline.send(fragments);

    MergedTree tree =
        pipeline.awaitTree("across", t -> t.state() == JobState.COMPLETE && t.paths().size() == 3);

    assertThat(tree.paths())
        .extracting(path -> path.node().label())
        .containsExactly("main", "rare", "solve");
    assertThat(tree.paths().get(2).parentId()).isEqualTo(tree.paths().get(0).id());
    assertThat(tree.paths().get(1).measure("time").orElseThrow())
        .extracting(Measure::ranks, Measure::mean, Measure::minRank)
        .containsExactly(1, 4.0, 200);
    double[] values =
        IntStream.range(0, 256).mapToDouble(rank -> rank == 200 ? 300 : rank).toArray();
    double mean = Arrays.stream(values).average().orElseThrow();
    Measure solve = tree.paths().get(2).measure("time").orElseThrow();
    assertThat(solve.metric().unit()).isEqualTo("sec");
    assertThat(solve)
        .extracting(
            Measure::ranks,
            Measure::total,
            Measure::min,
            Measure::minRank,
            Measure::max,
            Measure::maxRank)
        .containsExactly(256, mean * 256, 0.0, 0, 300.0, 200);
    assertThat(solve.mean()).isCloseTo(mean, within(1e-9));
    assertThat(solve.stddev())
        .isCloseTo(
            Math.sqrt(
                Arrays.stream(values).map(v -> (v - mean) * (v - mean)).average().orElseThrow()),
            within(1e-9));
  }

  @Test
  void aQuietJobIsPublishedAgainAsStalledWithTheSamePathIds() {
    pipeline.send(
        times("quiet", 0, "main=1").rankCount(3), times("quiet", 2, "main=1").rankCount(3));

    MergedTree running = pipeline.awaitTree("quiet", tree -> true);
    MergedTree stalled = pipeline.awaitTree("quiet", tree -> tree.state() == JobState.STALLED);

    assertThat(stalled.missingRanks()).containsExactly(1);
    assertThat(stalled.paths().get(0).id()).isEqualTo(running.paths().get(0).id());
    assertThat(stalled.publishedMs() - stalled.updatedMs())
        .isGreaterThanOrEqualTo(Pipeline.STALL_AFTER.toMillis());
    assertThat(pipeline.merger.status("quiet").orElseThrow().state()).isEqualTo(JobState.STALLED);
  }

  @Test
  void aLateConsumerGetsExactlyTheCurrentTreesAfterCompactionAndADeletion() throws Exception {
    UnaryOperator<Fragment.Builder> whole = f -> f.cumulative(true).last(true);
    IntFunction<Fragment.Builder> flat =
        size -> whole.apply(Fragments.tree(size, node -> Shape.ROOT));
    pipeline.send(
        flat.apply(15_000).job("late shrinks"),
        flat.apply(15_000).job("late deleted"),
        flat.apply(2).job("late grows"));
    List.of("late shrinks", "late deleted", "late grows")
        .forEach(job -> pipeline.awaitTree(job, tree -> true));
    assertThat(chunkKeys()).contains("late shrinks/1", "late deleted/1");
    pipeline.send(
        flat.apply(3).job("late shrinks").sequence(1),
        flat.apply(15_000).job("late grows").sequence(1));
    pipeline.deleteJob("late deleted");
    assertThat(lateTrees())
        .as("gone as soon as the deletion returns")
        .doesNotContainKey("late deleted");
    pipeline.awaitTree("late shrinks", tree -> tree.paths().size() == 3);
    pipeline.awaitTree("late grows", tree -> tree.paths().size() == 15_000);
    Map<String, Integer> current = Map.of("late shrinks", 3, "late grows", 15_000);
    assertThat(lateTrees()).isEqualTo(current);

    compactUntil(
        () ->
            !chunkKeys().contains("late deleted/0")
                && !chunkKeys().contains("late shrinks/1")
                && Collections.frequency(chunkKeys(), "late grows/0") == 1);

    assertThat(lateTrees()).isEqualTo(current);
  }

  private Map<String, Integer> lateTrees() {
    try (MergedTrees trees = MergedTrees.connect(pipeline.broker.bootstrap())) {
      return trees.current().values().stream()
          .filter(tree -> tree.job().startsWith("late"))
          .collect(Collectors.toMap(MergedTree::job, tree -> tree.paths().size()));
    }
  }

  private List<String> chunkKeys() {
    return pipeline.read(pipeline.kafka.topics().merged()).stream()
        .filter(record -> record.value() != null)
        .map(record -> new String(record.key(), UTF_8))
        .toList();
  }

  /** Hurries the cleaner. Only closed segments are compacted, so something must go on writing. */
  private void compactUntil(BooleanSupplier done) throws Exception {
    ConfigResource topic =
        new ConfigResource(ConfigResource.Type.TOPIC, pipeline.kafka.topics().merged());
    List<AlterConfigOp> eager =
        Stream.of(
                new ConfigEntry("segment.ms", "100"),
                new ConfigEntry("min.cleanable.dirty.ratio", "0"))
            .map(entry -> new AlterConfigOp(entry, AlterConfigOp.OpType.SET))
            .toList();
    try (Admin admin = Admin.create(pipeline.kafka.propertiesFor("admin"))) {
      admin.incrementalAlterConfigs(Map.of(topic, eager)).all().get();
    }
    AtomicInteger fillers = new AtomicInteger();
    await()
        .atMost(Pipeline.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .until(
            () -> {
              pipeline.send(times("filler " + fillers.incrementAndGet(), 0, "main=1").last(true));
              return done.getAsBoolean();
            });
  }
}
