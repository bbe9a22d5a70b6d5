package io.rankgrove.model.frame;

import static io.rankgrove.model.frame.Frames.TIME;
import static io.rankgrove.model.frame.Frames.graph;
import static io.rankgrove.model.frame.Frames.links;
import static io.rankgrove.model.frame.Frames.show;
import static io.rankgrove.model.frame.Frames.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FilterTest {
  private static final GraphFrame APP =
      tree("main=1 main/a=2 main/a/pack=4 main/a/pack/alloc=8 main/b=16 main/b/pack=32 main/b/pack/alloc=64")
          .updateInclusive();

  private static Predicate<Row> without(String... names) {
    return row -> !List.of(names).contains(row.name());
  }

  @Test
  void withoutSquashTheGraphStaysWhole() {
    GraphFrame kept = APP.filter(row -> row.value("time") > 20, Squash.NONE);
    assertThat(show(kept, "time (inc)"))
        .isEqualTo(
            "main=- main/a=- main/a/pack=- main/a/pack/alloc=- main/b=- main/b/pack=96 main/b/pack/alloc=64");
    assertThat(show(kept.squash(), "time")).isEqualTo("pack=32 pack/alloc=64");
  }

  @Test
  void equalSiblingsMergeAllTheWayDown() {
    GraphFrame squashed = APP.filter(without("a", "b"));
    assertThat(show(squashed, "time")).isEqualTo("main=1 main/pack=36 main/pack/alloc=72");
    assertThat(show(squashed, "time (inc)")).isEqualTo("main=109 main/pack=108 main/pack/alloc=72");
  }

  @Test
  void inclusiveValuesCanBeLeftAsTheyWere() {
    assertThat(show(APP.filter(without("a", "b", "alloc"), Squash.KEEP_INCLUSIVE), "time (inc)"))
        .isEqualTo("main=127 main/pack=108");
  }

  @Test
  void aMovedNodeGetsTheKeyOfItsNewPlace() {
    Graph squashed = APP.filter(without("a", "b")).graph();
    assertThat(squashed.node(2))
        .isEqualTo(tree("main=0 main/pack=0 main/pack/alloc=0").graph().node(2));
  }

  @Test
  void nodesThatDifferInAnAttributeStayApart() {
    FrameBuilder builder = new FrameBuilder().metric(TIME);
    for (String type : List.of("loop", "function", "loop")) {
      builder.row(builder.add(Graph.NO_PARENT, "f", Map.of("type", type), Map.of())).set("time", 1);
    }
    assertThat(show(builder.build().squash(), "time").split(" ", -1))
        .containsExactlyInAnyOrder("f=1", "f=2");
  }

  @Test
  void valuesReachAncestorsThroughANodeThatARankLacks() {
    GraphFrame ragged = tree("a=5,5 a/b=1,5 a/b/c=7,7").filter(row -> row.value("time") > 2);
    assertThat(show(ragged, "time (inc)")).isEqualTo("a=12,17 a/b=-,12 a/b/c=7,7");
  }

  @Test
  void rowsKeyedByRankAndThreadAreFilteredAndUpdated() {
    FrameBuilder builder = new FrameBuilder().metric(TIME);
    int main = builder.add(Graph.NO_PARENT, "main");
    int work = builder.add(main, "work");
    for (int i = 0; i < 4; i++) {
      builder.row(main, new Location(i / 2, i % 2)).set("time", 10);
      builder.row(work, new Location(i / 2, i % 2)).set("time", i);
    }
    assertThat(show(builder.build().filter(row -> row.value("time") > 0), "time (inc)"))
        .isEqualTo("main=10,11,12,13 main/work=-,1,2,3");
  }

  @Test
  void aSharedNodeIsLinkedToEachNearestKeptAncestor() {
    GraphFrame diamond = graph("a=1 b=2 c=4 d=8 e=16", "a>b a>c b>d c>d d>e");
    assertThat(links(diamond.filter(without("b", "d")))).isEqualTo(">a a>c a>e c>e");
    assertThat(links(diamond.filter(without("a", "b")))).isEqualTo(">c c>d d>e");
  }

  @Test
  void aCycleKeepsItsEntryWhenItsCallerGoes() {
    GraphFrame loop = graph("main=1 z=2 y=4 a=8", "main>z z>y y>z y>a").filter(without("main"));
    assertThat(links(loop)).isEqualTo(">z z>y y>a y>z");
    assertThat(show(loop, "time (inc)")).isEqualTo("z=14 y=14 a=8");
  }

  @Test
  void anEmptyResultIsAnError() {
    assertThatThrownBy(() -> APP.filter(row -> false))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("nothing matches");
  }

  @Property(tries = 300, seed = "1")
  void squashConservesTheKeptExclusiveTotals(@ForAll long seed, @ForAll boolean isTree) {
    Random random = new Random(seed);
    GraphFrame frame = Frames.random(random, 1 + random.nextInt(30), isTree);
    BitSet kept = frame.rowsWhere(row -> row.index() == 0 || random.nextBoolean());
    Map<String, Double> expected = totals(frame, row -> kept.get(row.index()));

    GraphFrame squashed = frame.filter(row -> kept.get(row.index()));

    assertThat(totals(squashed, row -> true)).isEqualTo(expected);
    Graph graph = squashed.graph();
    assertThat(squashed.rows().nodesOf(squashed.rows().all()).cardinality())
        .isEqualTo(graph.size());
    for (int id = 0; id < graph.size(); id++) {
      assertThat(Arrays.stream(graph.children(id)).mapToObj(graph::node).map(Node::label))
          .doesNotHaveDuplicates();
    }
  }

  @Property(tries = 200, seed = "2")
  void aSquashedTreeHasThePathsWithoutTheDroppedNodes(@ForAll long seed) {
    Random random = new Random(seed);
    GraphFrame frame = Frames.random(random, 1 + random.nextInt(40), true).reduce(Aggregate.SUM);
    BitSet keptRows = frame.rowsWhere(row -> row.index() == 0 || random.nextBoolean());
    BitSet kept = frame.rows().nodesOf(keptRows);
    Map<List<String>, Double> expected = new HashMap<>();
    for (int row : keptRows.stream().toArray()) {
      List<String> path = new ArrayList<>();
      for (int at = frame.rows().node(row); at >= 0; at = frame.graph().parent(at)) {
        if (kept.get(at)) {
          path.add(0, frame.graph().node(at).name());
        }
      }
      expected.merge(path, frame.column("time").get(row), Double::sum);
    }

    GraphFrame squashed = frame.filter(row -> keptRows.get(row.index()));

    Map<List<String>, Double> actual = new HashMap<>();
    squashed.forEachRow(row -> actual.put(squashed.graph().path(row.nodeId()), row.value("time")));
    assertThat(actual).isEqualTo(expected);
  }

  private static Map<String, Double> totals(GraphFrame frame, Predicate<Row> counted) {
    Map<String, Double> totals = new HashMap<>();
    frame.forEachRow(
        row -> {
          if (counted.test(row)) {
            totals.merge(row.name() + row.location(), row.value("time"), Double::sum);
          }
        });
    return totals;
  }
}
