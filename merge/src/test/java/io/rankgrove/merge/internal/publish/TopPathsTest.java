package io.rankgrove.merge.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Node;
import io.rankgrove.model.internal.tree.SampledNodes;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.MergedTree.MergedPath;
import io.rankgrove.testing.Fragments;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TopPathsTest {

  private static final MergedMetric BYTES = new MergedMetric("bytes", "B", false);
  private static final MergedMetric INCLUSIVE = new MergedMetric("wall (inc)", "ms", true);
  private static final MergedMetric EXCLUSIVE = new MergedMetric("wall", "ms", false);

  private final TopPaths top =
      new TopPaths(
          Fragments.merge(Fragments.tree(1, node -> 0), Fragments.tree(1, node -> 0).rank(1))
              .status(),
          List.of(BYTES, INCLUSIVE, EXCLUSIVE));

  @Test
  void takesTheFivePathsWithMostSecondsOfTheirOwnPerRankAndNoneOfOtherThreads() {
    add(1, MergedTree.NO_PARENT, SampledNodes.OTHER_THREADS, 0);
    add(2, 1, "idle", 90_000);
    add(3, MergedTree.NO_PARENT, "main", 1_000);
    add(4, 3, "a", 2_000);
    add(5, 4, "b", 12_000);
    add(6, 3, "c", 4_000);
    add(7, 3, "d", 10_000);
    add(8, 7, "e", 6_000);
    add(9, 3, "f", 8_000);

    assertThat(top.result())
        .map(path -> String.join("/", path.names()) + "=" + path.seconds())
        .containsExactly("main/a/b=6.0", "main/d=5.0", "main/f=4.0", "main/d/e=3.0", "main/c=2.0");
  }

  private void add(long id, long parentId, String label, double ownMs) {
    Node node = Node.under(null, label, Map.of(), Map.of());
    List<Measure> measures =
        List.of(total(BYTES, 1e9), total(INCLUSIVE, 1e6), total(EXCLUSIVE, ownMs));
    top.add(new MergedPath(id, parentId, node, measures));
  }

  private static Measure total(MergedMetric metric, double total) {
    return new Measure(metric, 2, total, 0, 0, 0, 0, 0, 0, 0);
  }
}
