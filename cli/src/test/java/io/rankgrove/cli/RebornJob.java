package io.rankgrove.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.RecordKeys;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A job that is deleted and sent again, over and over, with the same source and sequences. Each
 * life has a label of its own, so anything that outlives its deletion shows.
 */
final class RebornJob {
  static final String JOB = "reborn";
  static final List<Integer> RANKS = SteadyLoad.ranksInEachPartition(JOB);

  /** No multiple of the checkpoints' interval, so that a deletion meets sums that are unwritten. */
  static final int ROUNDS_PER_LIFE = 57;

  private static final String LIFE = "life";

  private RebornJob() {}

  /** A delta of each rank, after the deletion if the round starts a life. */
  static List<ProducerRecord<byte[], byte[]>> records(int round) {
    List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
    int sequence = round % ROUNDS_PER_LIFE;
    if (sequence == 0 && round > 0) {
      for (int partition = 0; partition < Cluster.PARTITIONS; partition++) {
        records.add(
            new ProducerRecord<>(Cluster.FRAGMENTS, partition, null, InputRecords.deletion(JOB)));
      }
    }
    Shape.Builder shape = Shape.builder();
    shape.add(shape.add(Shape.ROOT, "main"), LIFE + round / ROUNDS_PER_LIFE);
    Fragment.Builder delta =
        Fragment.builder(JOB, "sender", sequence)
            .shape(shape.build())
            .columns(MetricColumn.of(Fragments.TIME, 1, sequence + 1));
    for (int rank : RANKS) {
      byte[] record = FragmentCodec.encode(delta.rank(rank).build());
      records.add(new ProducerRecord<>(Cluster.FRAGMENTS, RecordKeys.of(JOB, rank), record));
    }
    return records;
  }

  /** The records of so many rounds that no counter shows any more: past lives and deletions. */
  static long erasedRecords(int rounds) {
    long pastLives = (rounds - 1L) / ROUNDS_PER_LIFE;
    return pastLives * (ROUNDS_PER_LIFE * RANKS.size() + Cluster.PARTITIONS);
  }

  /** Asserts that each rank in a frame is whole and of one life, and says how far it has got. */
  static Map<Integer, Integer> roundsIn(List<Row> frame) {
    return frame.stream().collect(groupingBy(Row::rank)).entrySet().stream()
        .collect(toMap(Map.Entry::getKey, rank -> roundsOf(rank.getValue())));
  }

  private static int roundsOf(List<Row> rank) {
    assertThat(rank).as("the rows of a rank of the reborn job").hasSize(2);
    int count = rank.get(0).values().get("time").intValue();
    Row life = rank.get(1);
    assertThat(count).as("deltas in %s", rank).isBetween(1, ROUNDS_PER_LIFE);
    assertThat(life.values().get("time")).as("%s", rank).isEqualTo(count * (count + 1) / 2.0);
    return Integer.parseInt(life.path().get(1).substring(LIFE.length())) * ROUNDS_PER_LIFE + count;
  }
}
