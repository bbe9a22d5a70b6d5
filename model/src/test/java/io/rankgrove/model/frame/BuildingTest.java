package io.rankgrove.model.frame;

import static io.rankgrove.model.frame.Frames.TIME;
import static io.rankgrove.model.frame.Frames.links;
import static io.rankgrove.model.frame.Frames.show;
import static io.rankgrove.model.frame.Frames.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BuildingTest {
  @Test
  void nestedListsGiveEachNodeATimeOfOne() {
    GraphFrame frame = GraphFrame.fromLists(List.of("a", List.of("b", "d"), "d"), List.of("z"));
    assertThat(show(frame, "time (inc)")).isEqualTo("a=4 a/b=2 a/b/d=1 a/d=1 z=1");
  }

  @Test
  void oneListInTwoPlacesIsASharedNode() {
    List<String> shared = List.of("d", "e");
    assertThat(
            links(GraphFrame.fromLists(List.of("a", List.of("b", shared), List.of("c", shared)))))
        .isEqualTo(">a a>b a>c b>d d>e c>d");
  }

  @Test
  void aRepeatedNodeIdInALiteralIsASharedNodeAndNoMetric() {
    GraphFrame frame =
        GraphFrame.fromLiteral(
            List.of(literal("a", 0, literal("b", 1, literal("c", 2)), literal("c", 2))));
    assertThat(links(frame)).isEqualTo(">a a>b a>c b>c");
    assertThat(show(frame, "time")).isEqualTo("a=1 b=1 c=1");
    assertThat(frame.exclusiveMetrics()).containsExactly("time");
    assertThat(frame.inclusiveMetrics()).containsExactly("time (inc)");
    assertThat(frame.graph().text(0, "module")).isEqualTo("app");
  }

  @Test
  void malformedLiteralsAndListsAreRefused() {
    assertThatThrownBy(() -> GraphFrame.fromLiteral(List.of(Map.of("metrics", Map.of()))))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("'name'");
    assertThatThrownBy(() -> GraphFrame.fromLists(List.of("a", 3)))
        .isInstanceOf(BadInputException.class);
  }

  @Test
  void repeatedRowsAddUpButPlainColumnsKeepTheFirst() {
    FrameBuilder builder = new FrameBuilder().metric(TIME).column(ColumnInfo.plain("line"));
    int f = builder.add(Graph.NO_PARENT, "f");
    builder.row(f, new Location(1, 0)).set("time", 1).set("line", 7);
    builder.row(f, new Location(0, 0)).set("time", 5);
    GraphFrame frame = builder.row(f, new Location(1, 0)).set("time", 2).set("line", 9).build();
    assertThat(show(frame, "time")).isEqualTo("f=5,3");
    assertThat(show(frame, "line")).isEqualTo("f=NaN,7");
    assertThat(frame.exclusiveMetrics()).containsExactly("time");
  }

  @Test
  void columnsAreFoundAsUsersTypeThem() {
    GraphFrame frame = tree("a=1").updateInclusive();
    assertThat(frame.column("Time(INC)").name()).isEqualTo("time (inc)");
    assertThat(frame.column("time (exc)").name()).isEqualTo("time");
    assertThatThrownBy(() -> frame.column("tme"))
        .isInstanceOf(BadInputException.class)
        .hasMessage("no metric is named 'tme'; the known ones are: time, time (inc)");
  }

  @Test
  void theDefaultMetricSurvivesOperationsThatKeepIt() {
    GraphFrame frame = tree("a=1").updateInclusive();
    assertThat(frame.defaultMetric().name()).isEqualTo("time");
    GraphFrame chosen = frame.withDefaultMetric("time (inc)");
    assertThat(chosen.squash().add(frame).defaultMetric().name()).isEqualTo("time (inc)");
    assertThat(chosen.select("time").defaultMetric().name()).isEqualTo("time");
  }

  @Test
  void metadataIsNotChangedThroughTheMapThatItCameFrom() {
    Map<String, String> metadata = new HashMap<>(Map.of("cluster", "north"));
    GraphFrame frame = tree("a=1").withRun(new RunInfo(Map.of(), metadata, null, List.of()));
    metadata.clear();
    assertThat(frame.squash().run().metadata()).containsEntry("cluster", "north");
  }

  @Test
  void anEmptyFrameGoesThroughOperations() {
    GraphFrame empty = new FrameBuilder().metric(TIME).build();
    assertThat(empty.squash().reduce(Aggregate.MEAN).rows().size()).isZero();
    assertThat(show(empty.subtract(tree("a=1")), "time")).isEqualTo("a=-1");
    assertThat(tree("a=-").squash().graph().size()).isZero();
  }

  @Test
  void aChainTenThousandDeepGoesThroughEveryOperation() {
    List<?> chain = List.of("leaf");
    for (int level = 1; level < 10_000; level++) {
      chain = List.of("f" + level % 2, chain);
    }
    GraphFrame frame = GraphFrame.fromLists(chain);
    GraphFrame half = frame.filter(row -> row.name().equals("f1"));
    assertThat(half.column("time (inc)").get(0)).isEqualTo(5_000);
    assertThat(frame.subtract(half).graph().size()).isEqualTo(14_999);
    assertThat(frame.select("time (inc)").generateExclusive().column("time").get(0)).isEqualTo(1);
    assertThat(show(frame.groupBy("name", Aggregate.SUM), "time"))
        .isEqualTo("f1=5000 f0=4999 leaf=1");
  }

  private static Map<String, ?> literal(String name, int id, Map<?, ?>... children) {
    return Map.of(
        "frame", Map.of("name", name, "type", "function"),
        "metrics", Map.of("time", 1, "time (inc)", 2.0, "_hatchet_nid", id, "module", "app"),
        "children", List.of(children));
  }
}
