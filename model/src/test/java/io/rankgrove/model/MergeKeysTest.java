package io.rankgrove.model;

import static io.rankgrove.testing.Fragments.TIME;
import static io.rankgrove.testing.Fragments.entries;
import static io.rankgrove.testing.Fragments.merge;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.testing.Fragments;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Which nodes are one: keys, bookmarks and call graphs. */
class MergeKeysTest {
  private static final Scope TOGETHER = Scope.ALL.collapsed(Collapse.ALL);

  @Test
  void mergesAComputedKeyWithTheSameKeyGivenByASource() {
    long hash = Long.parseUnsignedLong("17481650134347108265");
    Shape.Builder given = Shape.builder();
    given.add(Shape.ROOT, new Node(0, hash, hash, "main", Map.of(), Map.of()));

    InMemoryJob job = merge(Fragments.of(TIME, "main=1"), values(given, 2).rank(1));

    assertThat(entries(job.frame(TOGETHER), "time")).containsExactly("main=3");
  }

  @Test
  void keepsNodesApartThatDifferInAnyPartOfTheKeyAndListsThemByLabelThenHash() {
    Shape.Builder shape = Shape.builder();
    shape.add(Shape.ROOT, new Node(0, -1, 5, "f", Map.of(), Map.of()));
    shape.add(Shape.ROOT, new Node(0, 5, 6, "f", Map.of(), Map.of()));
    shape.add(Shape.ROOT, new Node(1, 5, 5, "f", Map.of(), Map.of()));
    shape.add(Shape.ROOT, new Node(0, 5, 5, "f", Map.of(), Map.of()));
    shape.add(Shape.ROOT, new Node(0, 5, 5, "e", Map.of(), Map.of()));

    assertThat(entries(merge(values(shape, 1, 2, 3, 4, 5)).frame(), "time"))
        .containsExactly("e=5", "f=4", "f=2", "f=3", "f=1");
  }

  @Test
  void tellsFramesApartByAttributesAndNotByAnnotations() {
    Shape.Builder shape = Shape.builder();
    shape.add(Shape.ROOT, "f", Map.of("line", "1"), Map.of("note", "b"));
    shape.add(Shape.ROOT, "f", Map.of("line", "1"), Map.of("note", "a"));
    shape.add(Shape.ROOT, "f", Map.of("line", "2"), Map.of());

    assertThat(entries(merge(values(shape, 1, 2, 4)).frame(), "time"))
        .containsExactlyInAnyOrder("f=3", "f=4");
  }

  @Test
  void keepsPathsApartThatTimemorysFlatMergeJoins() {
    InMemoryJob job =
        merge(Fragments.of(TIME, "main/a/b/c=1"), Fragments.of(TIME, "main/b/a/c=2").rank(1));

    assertThat(entries(job.frame(TOGETHER), "time"))
        .containsExactly("main/a/b/c=1", "main/b/a/c=2");
  }

  @Test
  void attachesABookmarkToTheFirstMatchInPreOrderWheneverItArrives() {
    Fragment.Builder main = Fragments.of(TIME, "z/loop=1", "a/loop=1");
    Fragment.Builder worker = worker("loop", 1, "work", 5);

    for (InMemoryJob job : List.of(merge(main, worker), merge(worker, main))) {
      assertThat(entries(job.frame(Scope.ALL.withThread(1)), "time"))
          .containsExactly("a/loop/work=5");
    }
  }

  @Test
  void givesWorkUnderABookmarkTheKeysOfItsWholePath() {
    InMemoryJob job = merge(Fragments.of(TIME, "main/loop/work=1"), worker("loop", 1, "work", 5));

    assertThat(entries(job.frame(TOGETHER), "time")).containsExactly("main/loop/work=6");
  }

  @Test
  void resolvesABookmarkOnEachRankByItself() {
    InMemoryJob job =
        merge(
            Fragments.of(TIME, "a/loop=1"),
            worker("loop", 1, "work", 2),
            Fragments.of(TIME, "b/loop=1").rank(1),
            worker("loop", 1, "work", 3).rank(1),
            worker("loop", 1, "work", 4).rank(2));

    GraphFrame workers = job.frame(Scope.ALL.withThread(1));

    assertThat(entries(workers, "time"))
        .containsExactly("a/loop/work=2", "b/loop/work=3", "work=4");
    assertThat(workers.graph().node(workers.rows().node(2)).annotations())
        .containsKey(Node.UNATTACHED);
  }

  @Test
  void attachesAWorkerThatAnotherWorkerStarted() {
    InMemoryJob job =
        merge(
            worker("outer", 1, "inner", 2).thread(2),
            worker("main", 0, "outer", 3),
            Fragments.of(TIME, "main=1"));

    assertThat(entries(job.frame(), "time"))
        .containsExactly("main=1", "main/outer=3", "main/outer/inner=2");
  }

  @Test
  void unitesTheEdgesOfCallGraphsAndDerivesNothing() {
    GraphFrame frame =
        merge(calls("a", "b"), calls("b", "a").rank(1), calls("a", "b").rank(2)).frame(TOGETHER);

    assertThat(frame.graph().isTree()).isFalse();
    assertThat(frame.graph().children(0)).containsExactly(1);
    assertThat(frame.graph().children(1)).containsExactly(0);
    assertThat(entries(frame, "time")).containsExactly("a=3", "a/b=3");
    assertThat(frame.findColumn("time (inc)")).isEmpty();
  }

  private static Fragment.Builder worker(String bookmark, int depth, String label, double value) {
    long hash = Hashes.ofNode(bookmark, Map.of(), depth);
    Shape.Builder shape = Shape.builder();
    shape.add(
        shape.add(Shape.BOOKMARK, new Node(depth, hash, hash, "", Map.of(), Map.of())), label);
    return values(shape, Double.NaN, value).thread(1);
  }

  private static Fragment.Builder calls(String caller, String callee) {
    Shape.Builder shape = Shape.builder();
    shape.link(shape.add(Shape.ROOT, caller), shape.add(Shape.ROOT, callee));
    return values(shape, 1, 1);
  }

  private static Fragment.Builder values(Shape.Builder shape, double... values) {
    return Fragments.of(TIME).shape(shape.build()).columns(MetricColumn.of(TIME, values));
  }
}
