package io.rankgrove.model.frame;

import static io.rankgrove.model.frame.Frames.TIME;
import static io.rankgrove.model.frame.Frames.links;
import static io.rankgrove.model.frame.Frames.show;
import static io.rankgrove.model.frame.Frames.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GroupingTest {
  @Test
  void groupsByNameOnEveryRank() {
    GraphFrame grouped =
        tree("m=1,2 m/a=3,4 m/a/b=5,- m/b=7,8 m/b/a=9,10 m/b/b=1,1").groupBy("Name", Aggregate.SUM);
    assertThat(show(grouped, "time")).isEqualTo("m=1,2 a=12,14 b=13,9");
    assertThat(links(grouped)).isEqualTo(">m m>a m>b a>b b>a");
  }

  @Test
  void aSumOfInclusiveValuesCountsNestedMembersOnce() {
    GraphFrame frame =
        tree("m=1 m/f=2 m/f/g=4 m/f/g/f=8 m/f/g/f/f=16 m/g=32 m/g/f=64").updateInclusive();

    for (GraphFrame grouped :
        List.of(
            frame.groupBy("name"),
            frame.groupBy("name", Aggregate.SUM),
            frame.groupBy("name", Map.of("time (inc)", Aggregate.SUM)))) {
      assertThat(show(grouped, "time (inc)")).isEqualTo("m=127 f=94 g=124");
    }
    assertThat(show(frame.groupBy("name"), "time")).isEqualTo("m=1 f=90 g=36");
    assertThat(show(frame.groupBy("name", Aggregate.MIN), "time (inc)")).contains("f=16");
  }

  @Test
  void aNestedMemberCountsOnARankWhereNoOuterOneHasAValue() {
    FrameBuilder builder = new FrameBuilder().metric(TIME.partner());
    int outer = builder.add(Graph.NO_PARENT, "f");
    int inner = builder.add(builder.add(outer, "f"), "f");
    builder.row(outer, new Location(0, 0)).set("time (inc)", 5);
    builder.row(inner, new Location(0, 0)).set("time (inc)", 2);
    builder.row(inner, new Location(1, 0)).set("time (inc)", 3);

    assertThat(show(builder.build().groupBy("name"), "time (inc)")).isEqualTo("f=5,3");
  }

  @Test
  void nodesWithoutTheAttributeFormAGroupOfTheirOwn() {
    FrameBuilder builder = new FrameBuilder().metric(TIME);
    int main = builder.add(Graph.NO_PARENT, "main");
    builder.row(main).set("time", 1);
    for (String name : List.of("dgemm", "daxpy")) {
      builder.row(builder.add(main, name, Map.of(), Map.of("module", "blas"))).set("time", 4);
    }
    GraphFrame grouped = builder.build().groupBy("module", Aggregate.SUM);
    assertThat(show(grouped, "time")).isEqualTo("(none)=1 (none)/blas=8");
    assertThat(grouped.graph().text(1, "type")).isEqualTo("module");
  }

  @Test
  void eachColumnHasItsOwnAggregateAndTheRestGo() {
    GraphFrame grouped =
        tree("f=1 f/f=2")
            .updateInclusive()
            .withColumn(ColumnInfo.plain("line"), Row::nodeId)
            .groupBy("name", Map.of("time", Aggregate.MEAN, "line", Aggregate.MAX));
    assertThat(grouped.columns().stream().map(c -> c.name() + "=" + c.get(0)))
        .containsExactly("time=1.5", "line=1.0");
  }

  @Test
  void aNumberNamesAGroupIfANodeHasOnlyOne() {
    assertThat(show(tree("a=10 a/b=2.5 a/c=2.5").groupBy("time", Aggregate.SUM), "time"))
        .isEqualTo("10=10 10/2.5=5");
    assertThatThrownBy(() -> tree("a=1,2").groupBy("time", Aggregate.SUM))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("differs between the rows of 'a'");
  }

  @Test
  void anUnknownColumnListsMetricsAndTexts() {
    assertThatThrownBy(() -> tree("a=1").groupBy("module", Aggregate.SUM))
        .hasMessage("no metric is named 'module'; the known ones are: time, name");
  }

  @Test
  void aCallbackInACallGraphCountsOnceUnlessItIsAlsoCalledFromOutside() {
    FrameBuilder builder = new FrameBuilder().metric(TIME.partner());
    int main = builder.add(Graph.NO_PARENT, "main", Map.of(), Map.of("file", "a"));
    int run = builder.add(main, "run", Map.of(), Map.of("file", "lib"));
    int callback = builder.add(run, "callback", Map.of(), Map.of("file", "a"));
    int shared = builder.add(callback, "shared", Map.of(), Map.of("file", "lib"));
    builder.link(main, shared);
    Map.of(main, 10, run, 7, callback, 6, shared, 2)
        .forEach((node, time) -> builder.row(node).set("time (inc)", time));

    assertThat(show(builder.build().groupBy("file"), "time (inc)")).isEqualTo("a=10 lib=9");
  }
}
