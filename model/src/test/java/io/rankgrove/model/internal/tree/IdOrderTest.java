package io.rankgrove.model.internal.tree;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdOrderTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(ints = {3, 64, 1_000, Integer.MAX_VALUE})
  void aPlacementSortsIdsAndAddsThoseThatRepeat(int bound) {
    for (int size = 0; size < 100; size++) {
      int[] ids = random.ints(size, -1, bound).toArray();
      double[] values = random.ints(size, 0, 100).asDoubleStream().toArray();
      Map<Integer, Double> sums = new TreeMap<>();
      IntStream.range(0, size).forEach(i -> sums.merge(ids[i], values[i], Double::sum));

      Cells cells = new CellPlacement(ids).place(Map.of(Field.VALUE, values), Combine.SUM);

      assertThat(Arrays.stream(cells.nodes()).boxed()).containsExactlyElementsOf(sums.keySet());
      assertThat(Arrays.stream(cells.values()).boxed()).containsExactlyElementsOf(sums.values());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 64, Integer.MAX_VALUE})
  void aUnionHasEachIdOnceAndKnowsItsPlace(int bound) {
    for (int round = 0; round < 200; round++) {
      int[] first = random.ints(random.nextInt(30), -1, bound).distinct().sorted().toArray();
      int[] second = random.ints(random.nextInt(30), -1, bound).distinct().sorted().toArray();

      IdUnion union = IdUnion.of(first, second);

      int[] ids = union.ids();
      assertThat(ids)
          .isEqualTo(
              IntStream.concat(Arrays.stream(first), Arrays.stream(second))
                  .distinct()
                  .sorted()
                  .toArray());
      assertThat(Arrays.stream(union.placesOfFirst()).map(i -> ids[i]).toArray()).isEqualTo(first);
      assertThat(Arrays.stream(union.placesOfSecond()).map(i -> ids[i]).toArray())
          .isEqualTo(second);
    }
  }
}
