package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.client.MergedTrees;
import io.rankgrove.client.Publisher;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs within the limits that are large for the server's heap. */
class SmallHeapLongIT {
  private static final String SMALL_HEAP = "-Xmx512m";

  @Test
  void aTreeThatCannotFitHarmsNothingAndGetsItsPathsFromALargerHeap(@TempDir Path data)
      throws IOException {
    try (ServeProcess server = serve(data, SMALL_HEAP)) {
      send(server, tree("large", 600_000).last(true), tree("small", 3).last(true));

      MergedTree large = awaitTree(server, "large", tree -> tree.state() == JobState.COMPLETE);

      assertThat(large.paths()).isEmpty();
      assertThat(large.warnings()).singleElement().asString().contains("no paths", "-Xmx");
      assertThat(awaitTree(server, "small", tree -> true).paths()).hasSize(3);
      assertThat(server.rankgrove("show", "job:large", "--depth", 1).succeeded().out())
          .contains("600,000");
    }
    try (ServeProcess server = serve(data, "-Xmx2g")) {
      assertThat(awaitTree(server, "large", tree -> tree.warnings().isEmpty()).paths())
          .hasSize(600_000);
    }
    try (ServeProcess server = serve(data, SMALL_HEAP);
        MergedTrees trees = MergedTrees.connect(server.bootstrap())) {
      server.rankgrove("jobs", "delete", "large").succeeded();

      assertThat(trees.current()).containsOnlyKeys("small");
    }
  }

  @Test
  void manyMetricsOnOneNodeOfALargeTreeArePublishedWhole(@TempDir Path data) throws IOException {
    List<MetricColumn> columns =
        IntStream.range(0, 999)
            .mapToObj(number -> MetricColumn.of(Metric.exclusive("m" + number, ""), number))
            .toList();
    Fragment.Builder wide = Fragments.of(Fragments.TIME, "z=1").job("wide").columns(columns);

    try (ServeProcess server = serve(data, SMALL_HEAP)) {
      send(server, tree("wide", 20_000), wide.sequence(1).rankCount(1).last(true));

      MergedTree tree = awaitTree(server, "wide", it -> it.state() == JobState.COMPLETE);

      assertThat(tree.paths()).hasSize(20_001);
      assertThat(tree.paths().get(20_000).measure("m998").orElseThrow().total()).isEqualTo(998);
      assertThat(server.rankgrove("ranks", "job:wide", "--metric", "m998").succeeded().out())
          .contains("998");
    }
  }

  private static Fragment.Builder tree(String job, int nodes) {
    return Fragments.tree(nodes, node -> (node - 1) / 1_000).job(job).rankCount(1);
  }

  private static ServeProcess serve(Path data, String heap) throws IOException {
    return ServeProcess.whenReady(
        new ChildProcess(
            ChildProcess.command(
                List.of(heap), "serve", "--data", data, "--port", 0, "--kafka-port", 0)));
  }

  private static void send(ServeProcess server, Fragment.Builder... fragments) {
    try (Publisher publisher = Publisher.connect(server.bootstrap())) {
      for (Fragment.Builder fragment : fragments) {
        publisher.send(fragment.build()).join();
      }
    }
  }

  private static MergedTree awaitTree(
      ServeProcess server, String job, Predicate<MergedTree> wanted) {
    try (MergedTrees trees = MergedTrees.connect(server.bootstrap())) {
      return await()
          .pollInSameThread()
          .pollInterval(Duration.ofSeconds(1))
          .atMost(Duration.ofMinutes(3))
          .until(() -> trees.current().get(job), tree -> tree != null && wanted.test(tree));
    }
  }
}
