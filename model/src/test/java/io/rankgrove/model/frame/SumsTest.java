package io.rankgrove.model.frame;

import static io.rankgrove.model.frame.Frames.graph;
import static io.rankgrove.model.frame.Frames.show;
import static io.rankgrove.model.frame.Frames.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SumsTest {
  private static final GraphFrame DIAMOND =
      graph("a=1,10 b=2,20 c=4,40 d=8,80 e=16,160", "a>b a>c b>d c>d d>e");

  @Test
  void aSubgraphSumCountsASharedNodeOnceOnEveryRankAndInPlace() {
    String once = "a=31,310 b=26,260 d=24,240 e=16,160 c=28,280";
    assertThat(show(DIAMOND.subgraphSum("time", "time"), "time")).isEqualTo(once);
    assertThat(show(DIAMOND.updateInclusive(), "time (inc)")).isEqualTo(once);
  }

  @Test
  void aSubtreeSumCountsASharedNodeOncePerPath() {
    GraphFrame summed = DIAMOND.subtreeSum("time", "total");
    assertThat(show(summed, "total")).startsWith("a=55,550 b=26,260");
    assertThat(show(summed, "time")).isEqualTo(show(DIAMOND, "time"));
    assertThat(summed.inclusiveMetrics()).isEmpty();
    assertThat(show(summed.reduce(Aggregate.MAX), "total")).startsWith("a=550");
  }

  @Test
  void sumsEndOnCycles() {
    GraphFrame loop = graph("a=1 b=2 c=4", "a>b b>c c>b c>c");
    assertThat(show(loop.subgraphSum("time", "t"), "t")).isEqualTo("a=7 b=6 c=6");
    assertThat(show(loop.subtreeSum("time", "t"), "t")).isEqualTo("a=7 b=6 c=4");
  }

  @Test
  void nanIsSkippedUnlessEveryTermIsNan() {
    assertThat(show(tree("a=NaN a/b=2 a/c=NaN").updateInclusive(), "time (inc)"))
        .isEqualTo("a=2 a/b=2 a/c=NaN");
  }

  @Test
  void aCustomFunctionSeesChildResultsOrDescendantValues() {
    GraphFrame frame = tree("a=1 a/b=2 a/b/c=4 a/b/d=8");
    Reduction count = values -> values.length;
    assertThat(show(frame.subtreeSum(Map.of("time", "n"), count), "n"))
        .isEqualTo("a=2 a/b=3 a/b/c=1 a/b/d=1");
    assertThat(show(frame.subgraphSum(Map.of("time", "n"), count), "n")).startsWith("a=4 a/b=3");
    assertThat(show(frame.subtreeSum(Map.of("time", "n"), Aggregate.MAX), "n")).startsWith("a=8");
  }

  @Test
  void exclusiveValuesAreOwnLessChildrenWithNegativesKept() {
    GraphFrame frame =
        tree(Metric.inclusive("wall", "sec"), "a=10 a/b=NaN a/c=4 a/c/d=5 a/e=- a/e/f=1");
    assertThat(show(frame.generateExclusive(), "wall (exc)"))
        .isEqualTo("a=5 a/b=NaN a/c=-1 a/c/d=5 a/e=- a/e/f=1");
    assertThat(show(DIAMOND.updateInclusive().select("time (inc)").generateExclusive(), "time"))
        .startsWith("a=-23,-230 b=2,20");
  }

  @Test
  void exclusiveValuesCanBeGeneratedForChosenMetrics() {
    GraphFrame frame =
        tree(Metric.inclusive("wall", "sec"), "a=10 a/b=4")
            .withColumn(ColumnInfo.of(Metric.inclusive("cpu", "sec")), row -> row.value("wall") / 2)
            .generateExclusive(List.of("cpu"));
    assertThat(frame.exclusiveMetrics()).containsExactly("cpu (exc)");
    assertThat(show(frame, "cpu (exc)")).isEqualTo("a=3 a/b=2");
    assertThatThrownBy(() -> frame.generateExclusive(List.of("cpu (exc)")))
        .isInstanceOf(BadInputException.class)
        .hasMessage("'cpu (exc)' is no inclusive metric; the inclusive ones are [cpu, wall]");
  }

  @Test
  void anExclusiveMetricThatExistsIsNotGeneratedAgain() {
    GraphFrame frame = DIAMOND.updateInclusive().generateExclusive();
    assertThat(show(frame, "time")).isEqualTo(show(DIAMOND, "time"));
  }

  @Test
  void aPeakGetsNoSummedPartner() {
    Metric peak = new Metric("rss", "MB", 1, false, false, Combine.MAX, false);
    assertThat(tree(peak, "a=1 a/b=2").updateInclusive().inclusiveMetrics()).isEmpty();
  }

  @Property(tries = 200, seed = "3")
  void inclusiveValuesAreTheSumOfAllThatIsReachable(@ForAll long seed, @ForAll boolean isTree) {
    Random random = new Random(seed);
    GraphFrame frame = Frames.random(random, 1 + random.nextInt(15), isTree).updateInclusive();
    frame.forEachRow(
        row -> {
          Set<Integer> reached = new HashSet<>();
          reach(frame.graph(), row.nodeId(), reached);
          double[] sum = {0};
          frame.forEachRow(
              other -> {
                if (other.location().equals(row.location()) && reached.contains(other.nodeId())) {
                  sum[0] += other.value("time");
                }
              });
          assertThat(row.value("time (inc)")).isEqualTo(sum[0]);
        });
  }

  private static void reach(Graph graph, int id, Set<Integer> reached) {
    if (reached.add(id)) {
      Arrays.stream(graph.children(id)).forEach(child -> reach(graph, child, reached));
    }
  }
}
