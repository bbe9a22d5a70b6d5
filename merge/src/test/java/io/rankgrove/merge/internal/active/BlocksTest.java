package io.rankgrove.merge.internal.active;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.merge.internal.store.StoreKeys;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Trees of several blocks, written through, under deltas of every density, so that patches come and
 * go.
 */
class BlocksTest {
  private static final int NODES = 3_000;

  private static final Shape SHAPE =
      Fragments.tree(NODES, node -> (node + 7) / 8 - 1).build().shape();

  private final TaskStore store = SampleJob.emptyStore();
  private final JobWriter writer = SampleJob.writer(store, false, withoutRoomForSums());
  private final List<Fragment> sent = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void anyMixOfDensitiesAddsUp(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] shares = {0.002, 0.1, 0.1, 0.2, 0.3, 1};
    for (int round = 0; round < 30; round++) {
      send(random, shares[random.nextInt(shares.length)], random.nextInt(4) > 0);
    }

    IndependentMerge.of(sent).assertMatches(SampleJob.frame(writer, sent.get(0).job()));
  }

  @Test
  void aSparseDeltaRewritesLittleAndPatchesStaySmall() {
    SplittableRandom random = new SplittableRandom(1);
    long whole = send(random, 1, true);
    long written = IntStream.range(0, 20).mapToLong(round -> send(random, 0.1, true)).sum();

    assertThat(written / 20).isLessThan(whole / 2);
    assertThat(blocks().values().stream().mapToLong(value -> value.length).sum())
        .isLessThan(whole * 3 / 2);
  }

  private static MergeMemory withoutRoomForSums() {
    MergeMemory memory = new MergeMemory(1L << 30);
    memory.addSums(1L << 30);
    return memory;
  }

  /** Returns the bytes of the entries that it changed. */
  private long send(SplittableRandom random, double share, boolean withStatistics) {
    double[] numbers =
        random
            .doubles(NODES)
            .map(x -> x < share ? random.nextInt(1, 1 << 30) : Double.NaN)
            .toArray();
    MetricColumn column = MetricColumn.of(Fragments.TIME, numbers);
    for (Field field : withStatistics ? Field.STATISTICS : List.<Field>of()) {
      column = column.with(field, numbers);
    }
    Map<Bytes, byte[]> before = blocks();
    sent.add(Fragment.builder("job", "a", sent.size()).shape(SHAPE).columns(column).build());
    writer.merge(sent.get(sent.size() - 1), sent.size(), 1);
    return blocks().entrySet().stream()
        .filter(entry -> !Arrays.equals(entry.getValue(), before.get(entry.getKey())))
        .mapToLong(entry -> entry.getValue().length)
        .sum();
  }

  private Map<Bytes, byte[]> blocks() {
    Map<Bytes, byte[]> blocks = new HashMap<>();
    for (StoreKeys.Kind kind : List.of(StoreKeys.Kind.VALUES, StoreKeys.Kind.STATISTICS)) {
      store.forEach(new StoreKeys("job").all(kind), blocks::put);
    }
    return blocks;
  }
}
