package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.rankgrove.client.Publisher;
import io.rankgrove.client.internal.DeliveryReport;
import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.model.Counters;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import io.rankgrove.testing.Scenario;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class MergeIT {
  private final Pipeline pipeline = Pipeline.get();

  private static Fragment.Builder times(String job, int rank, String... entries) {
    return Fragments.of(Fragments.TIME, entries).job(job).rank(rank);
  }

  private List<String> total(String job) {
    return Fragments.entries(pipeline.frame(job, Scope.ALL.collapsed(Collapse.ALL)), "time");
  }

  @Test
  void shuffledRepeatedSplitAndMixedFragmentsEqualAnIndependentMerge() {
    List<Scenario> scenarios =
        LongStream.range(0, 40).mapToObj(seed -> Scenario.generate("seed-" + seed, seed)).toList();

    DeliveryReport report =
        pipeline.send(scenarios.stream().flatMap(s -> s.fragments().stream()).toList());

    assertThat(report.rejections()).isEmpty();
    assertThat(report.repeated()).isPositive();
    for (Scenario scenario : scenarios) {
      String job = scenario.fragments().get(0).job();
      IndependentMerge.of(scenario.fragments()).assertMatches(pipeline.frame(job));
      assertThat(pipeline.merger.status(job).orElseThrow().counters().received())
          .isEqualTo(scenario.fragments().size());
    }
  }

  @Test
  void aRankIsReadAloneAndWithoutStatistics() {
    Scenario scenario = Scenario.generate("one rank", 3);
    pipeline.send(scenario.fragments());
    Scope scope = Scope.ALL.withRank(scenario.originals().get(0).rank()).withoutStatistics();

    GraphFrame expected = Fragments.merge(scenario.fragments()).frame(scope);
    GraphFrame frame = pipeline.frame("one rank", scope);

    assertThat(frame.rows().locations()).isNotEmpty().isEqualTo(expected.rows().locations());
    assertThat(frame.columns().stream().map(Column::name))
        .containsExactlyElementsOf(expected.columns().stream().map(Column::name).toList());
  }

  @Test
  void aWideTreeAndADeepOneGoThroughWhole() {
    DeliveryReport report =
        pipeline.send(
            Fragments.tree(200_000, node -> node == 0 ? Shape.ROOT : (node - 1) / 7)
                .job("wide")
                .cumulative(true)
                .last(true),
            Fragments.tree(10_000, node -> node - 1).job("deep").last(true));

    assertThat(report.applied()).as("parts").isGreaterThan(3);
    Map.of("wide", 200_000, "deep", 10_000)
        .forEach(
            (job, nodes) -> {
              GraphFrame frame = pipeline.frame(job);
              assertThat(frame.rows().size()).isEqualTo(nodes);
              assertThat(frame.column("time (inc)").get(0)).isEqualTo((double) nodes);
              MergedTree tree = pipeline.awaitTree(job, t -> t.state() == JobState.COMPLETE);
              assertThat(tree.paths().size()).isEqualTo(nodes);
              assertThat(tree.paths().get(0).measure("time (inc)").orElseThrow().total())
                  .isEqualTo((double) nodes);
              pipeline.deleteJob(job);
            });
  }

  @Test
  void aCallGraphKeepsItsEdges() {
    Shape.Builder shape = Shape.builder();
    int main = shape.add(Shape.ROOT, "main");
    int even = shape.add(Shape.ROOT, "even");
    shape.link(Shape.ROOT, main);
    shape.link(main, even);
    Fragment.Builder first =
        Fragment.builder("graph", "s", 0)
            .shape(shape.build())
            .columns(MetricColumn.of(Fragments.TIME, 1, 2));
    shape.link(even, even);

    pipeline.send(first, first.build().toBuilder().sequence(1).shape(shape.build()).last(true));

    Graph graph = pipeline.frame("graph").graph();
    assertThat(graph.children(0)).containsExactly(1);
    assertThat(graph.children(1)).containsExactly(1);
    assertThat(pipeline.awaitTree("graph", tree -> tree.state() == JobState.COMPLETE).calls())
        .hasSize(3);
  }

  @Test
  void aFragmentInTheWrongPartitionStillCountsOnce() throws Exception {
    byte[] record = FragmentCodec.encode(times("astray", 0, "main=5").build());
    try (Producer<byte[], byte[]> producer = KafkaClients.producer(pipeline.kafka)) {
      for (int partition = 0; partition < 4; partition++) {
        producer
            .send(
                new ProducerRecord<>(pipeline.kafka.topics().fragments(), partition, null, record))
            .get();
      }
    }

    await()
        .atMost(Pipeline.PATIENCE)
        .until(
            () -> pipeline.merger.status("astray").map(JobStatus::counters),
            Optional.of(new Counters(1, 3, 0))::equals);
    assertThat(total("astray")).containsExactly("main=5");
  }

  @Test
  void thePublisherSplitsALargeTreeAndItsFutureMeansStored() throws Exception {
    try (Publisher publisher = Publisher.connect(pipeline.broker.bootstrap())) {
      publisher
          .send(Fragments.tree(60_000, node -> node == 0 ? Shape.ROOT : 0).job("published").build())
          .get();
    }

    assertThat(pipeline.merger.awaitCaughtUp(Pipeline.PATIENCE)).isTrue();
    await()
        .atMost(Pipeline.PATIENCE)
        .ignoreExceptions()
        .until(() -> pipeline.frame("published").rows().size() == 60_000);
    assertThat(pipeline.merger.status("published").orElseThrow().counters().applied())
        .isGreaterThan(1);
    pipeline.deleteJob("published");
  }

  @Test
  void aRevisedSourceLosesTheRanksThatItsNewVersionLacks() {
    Function<Fragment.Builder, byte[]> ofFile =
        f -> FragmentCodec.encode(f.source("file").cumulative(true).build());
    DeliveryReport first =
        Pipeline.sendRecords(
            pipeline.receipted,
            List.of(
                ofFile.apply(times("revised", 0, "old=1").sequence(10)),
                ofFile.apply(times("revised", 99, "old=1").sequence(10)),
                InputRecords.revision("revised", "file", 10)));
    List<byte[]> rewritten =
        List.of(
            ofFile.apply(times("revised", 0, "new=2").sequence(20)),
            InputRecords.revision("revised", "file", 20));

    assertThat(first.removedEarlier()).isFalse();
    assertThat(Pipeline.sendRecords(pipeline.receipted, rewritten))
        .isEqualTo(new DeliveryReport(1, 0, 0, 0, true, false, List.of()));
    assertThat(Pipeline.sendRecords(pipeline.receipted, rewritten))
        .isEqualTo(new DeliveryReport(0, 1, 0, 0, false, false, List.of()));
    assertThat(total("revised")).containsExactly("new=2");
    assertThat(pipeline.merger.status("revised").orElseThrow().rankCount()).isEqualTo(1);
  }

  @Test
  void deletionErasesOneJobWithItsSeenSequences() {
    pipeline.send(times("gone", 0, "a=1"), times("gone", 64, "a=1"), times("gone too", 0, "b=1"));

    pipeline.deleteJob("gone");

    assertThat(pipeline.merger.catalog().list(""))
        .extracting(job -> job.status().job())
        .contains("gone too")
        .doesNotContain("gone");
    assertThatThrownBy(() -> pipeline.frame("gone")).isInstanceOf(NoSuchJobException.class);
    assertThat(pipeline.send(times("gone", 0, "c=3")).applied()).isEqualTo(1);
    assertThat(total("gone")).containsExactly("c=3");
    assertThat(total("gone too")).containsExactly("b=1");
  }

  @Test
  void deletionFreesTheStoreWithoutFurtherInput() {
    Path state = pipeline.directory.resolve("state");
    double[] values = new Random(1).doubles(10_000).toArray();
    Fragment.Builder tree =
        Fragments.tree(values.length, node -> Shape.ROOT)
            .job("large")
            .columns(MetricColumn.of(Fragments.TIME, values));
    long before = bytesUnder(state);
    pipeline.send(IntStream.range(0, 400).mapToObj(thread -> tree.thread(thread).build()).toList());
    // RocksDB writes a full buffer to disk only when more comes.
    pipeline.send(tree.thread(400));
    await().atMost(Pipeline.PATIENCE).until(() -> bytesUnder(state) > before + 12_000_000);

    pipeline.deleteJob("large");

    await().atMost(Pipeline.PATIENCE).until(() -> bytesUnder(state) < before + 4_000_000);
  }

  /** Without the store of merged trees, which swells and shrinks with the other tests' jobs. */
  private static long bytesUnder(Path directory) {
    File[] entries = directory.toFile().listFiles((folder, name) -> !name.equals("trees"));
    return entries == null
        ? directory.toFile().length()
        : Arrays.stream(entries).mapToLong(entry -> bytesUnder(entry.toPath())).sum();
  }

  @Test
  void aReaderNeverSeesHalfAFragment() throws Exception {
    int nodes = 3_000;
    Fragment.Builder delta = Fragments.tree(nodes, node -> Shape.ROOT).job("busy");
    pipeline.send(delta);
    Set<Double> totalsSeen = new HashSet<>();
    try (Publisher publisher = Publisher.connect(pipeline.kafka)) {
      CompletableFuture<Void> sending =
          CompletableFuture.runAsync(
              () ->
                  IntStream.range(1, 400)
                      .forEach(i -> publisher.send(delta.sequence(i).build()).join()));
      while (!totalsSeen.contains(400.0) && !sending.isCompletedExceptionally()) {
        GraphFrame frame = pipeline.frame("busy");
        double applied = (double) frame.run().status().counters().applied();
        assertThat(IntStream.range(0, nodes).mapToDouble(frame.column("time")::get).distinct())
            .containsExactly(applied);
        totalsSeen.add(applied);
      }
      sending.get();
    }
    assertThat(totalsSeen).hasSizeGreaterThan(2);
  }
}
