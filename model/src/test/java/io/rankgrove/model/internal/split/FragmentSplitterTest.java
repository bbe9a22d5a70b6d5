package io.rankgrove.model.internal.split;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FragmentSplitterTest {
  private static final int MB = 1 << 20;

  @Test
  void leavesASmallFragmentAsItIs() {
    Fragment small = Fragments.of(Fragments.TIME, "main=1").build();

    assertThat(FragmentSplitter.split(small, MB, MB)).containsExactly(small);
  }

  @Test
  void keepsPartsOfAWideTreeUnderTheTargetAndEachValueInOnePart() {
    Fragment whole = Fragments.tree(5_000, node -> (node - 1) / 8).last(true).build();

    List<Fragment> parts = FragmentSplitter.split(whole, 20_000, MB);

    assertThat(parts).allMatch(part -> FragmentSizes.of(part) <= 20_000 && part.last());
    assertThat(totalBytes(parts)).isLessThan(FragmentSizes.of(whole) * 11 / 10);
    IndependentMerge.of(List.of(whole)).assertMatches(Fragments.merge(parts).frame());
  }

  @Test
  void letsPartsOfADeepChainGrowSoThatTheTotalStaysLinear() {
    Fragment whole = Fragments.tree(20_000, node -> Math.min(node - 1, 9_998)).build();

    List<Fragment> parts = FragmentSplitter.split(whole, 10_000, MB);

    assertThat(parts).allMatch(part -> FragmentSizes.of(part) <= MB);
    assertThat(totalBytes(parts)).isLessThan(3 * FragmentSizes.of(whole));
    assertThat(Fragments.merge(parts).frame().column("time (inc)").get(0)).isEqualTo(20_000);
  }

  @Test
  void refusesAPathThatNoRecordCanHold() {
    Fragment chain = Fragments.tree(1_000, node -> node - 1).build();

    assertThatThrownBy(() -> FragmentSplitter.split(chain, 1_000, 20_000))
        .isInstanceOf(InvalidFragmentException.class)
        .hasMessageContainingAll("levels", "past the limit of 20,000");
  }

  @Test
  void refusesAPathThatLeavesRoomForOnlyAFewOfItsManyChildren() {
    Fragment broom = Fragments.tree(10_000, node -> Math.min(node - 1, 400)).build();

    assertThatThrownBy(() -> FragmentSplitter.split(broom, 1_000, 20_000))
        .hasMessageContaining("too close to the limit of 20,000");
  }

  @Test
  void sendsManyMetricsOfADeepPathInSeparateParts() {
    double[] values = IntStream.range(0, 50).asDoubleStream().toArray();
    List<MetricColumn> columns =
        IntStream.range(0, 100)
            .mapToObj(i -> MetricColumn.of(Metric.exclusive("m" + i, ""), values))
            .toList();
    Fragment whole = Fragments.tree(50, node -> node - 1).columns(columns).build();

    List<Fragment> parts = FragmentSplitter.split(whole, 10_000, 20_000);

    assertThat(parts).allMatch(part -> FragmentSizes.of(part) <= 20_000);
    IndependentMerge.of(List.of(whole)).assertMatches(Fragments.merge(parts).frame());
  }

  @Test
  void keepsTheOpenNodeAndSendsParametersOnce() {
    Fragment whole =
        Fragments.tree(500, node -> 0).openNode(321).parameters(Map.of("n", "8")).build();

    List<Fragment> parts = FragmentSplitter.split(whole, 2_000, MB);

    assertThat(parts)
        .filteredOn(part -> part.openNode() != Fragment.NOTHING_OPEN)
        .extracting(part -> part.shape().node(part.openNode()).label())
        .containsExactly("n321");
    assertThat(parts).filteredOn(part -> !part.parameters().isEmpty()).hasSize(1);
  }

  @Test
  void repeatsABookmarkInEveryPartBelowIt() {
    Shape.Builder shape = Shape.builder();
    int bookmark = shape.add(Shape.BOOKMARK, "main");
    IntStream.range(0, 100).forEach(i -> shape.add(bookmark, "work" + i));
    Fragment whole = Fragment.builder("job", "source", 0).shape(shape.build()).build();

    assertThat(FragmentSplitter.split(whole, 1_000, MB))
        .hasSizeGreaterThan(1)
        .allMatch(part -> part.shape().parent(0) == Shape.BOOKMARK);
  }

  @Test
  void keepsEveryEdgeOfACallGraph() {
    Shape.Builder ring = Shape.builder();
    IntStream.range(0, 200).forEach(i -> ring.add(Shape.ROOT, "n" + i));
    IntStream.range(0, 200).forEach(i -> ring.link(i, (i + 1) % 200));
    ring.link(Shape.ROOT, 7);
    Fragment whole = Fragments.tree(200, node -> Shape.ROOT).shape(ring.build()).build();

    List<Fragment> parts = FragmentSplitter.split(whole, 2_000, MB);

    assertThat(parts).allMatch(part -> FragmentSizes.of(part) <= 2_000);
    GraphFrame frame = Fragments.merge(parts).frame();
    assertThat(frame.graph().path(199)).hasSize(200).startsWith("n7").endsWith("n6");
    assertThat(frame.graph().children(199)).containsExactly(0);
    assertThat(Fragments.entries(frame, "time")).hasSize(200).allMatch(e -> e.endsWith("=1"));
  }

  private static long totalBytes(List<Fragment> parts) {
    return parts.stream().mapToLong(FragmentSizes::of).sum();
  }
}
