package io.rankgrove.merge.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.client.MergedTrees;
import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.client.internal.ReceiptedProducer;
import io.rankgrove.merge.internal.topology.MergeListener;
import io.rankgrove.model.JobState;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.Topics;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.junit.jupiter.api.Test;

/** A tree of many chunks is sent in many transactions, and anything may happen between them. */
class InterruptedPublicationIT {
  private static final int NODES = 400;
  private static final MergeListener NOBODY = (outcome, reason, sinceArrival) -> {};

  private final Pipeline pipeline = Pipeline.get();
  private final KafkaSettings kafka = pipeline.kafka.withTopics(new Topics("interrupted"));

  @Test
  void aRestartSendsTheTreeWholeAndADeletionLeavesNoChunk() throws Exception {
    try (Merger merger = pipeline.startMerger(kafka, 1, NOBODY);
        ReceiptedProducer sender = ReceiptedProducer.connect(kafka)) {
      sendUntilPublicationBegins(sender, "deleted");
      Pipeline.sendRecords(sender, List.of(InputRecords.deletion("deleted")));
      assertThat(merger.status("deleted")).isEmpty();
      sendUntilPublicationBegins(sender, "stopped");
    }

    try (Merger merger = pipeline.startMerger(kafka, 1, NOBODY);
        MergedTrees trees = MergedTrees.connect(kafka)) {
      Map<String, MergedTree> current =
          await()
              .pollInSameThread()
              .atMost(Pipeline.PATIENCE)
              .until(trees::current, all -> isComplete(all.get("stopped")));

      assertThat(current).containsOnlyKeys("stopped");
      assertThat(current.get("stopped").paths()).hasSize(NODES);
      assertThat(merger.status("stopped")).isPresent();
    }
    Map<String, Boolean> hasValue = new HashMap<>();
    pipeline
        .read(kafka.topics().merged())
        .forEach(record -> hasValue.put(new String(record.key(), UTF_8), record.value() != null));
    hasValue.keySet().removeIf(key -> !key.startsWith("deleted/"));
    assertThat(hasValue).isNotEmpty().doesNotContainValue(true);
  }

  private static boolean isComplete(MergedTree tree) {
    return tree != null && tree.state() == JobState.COMPLETE;
  }

  /** Long labels make a large tree at little cost. */
  private void sendUntilPublicationBegins(ReceiptedProducer sender, String job) {
    Shape.Builder shape = Shape.builder();
    for (int node = 0; node < NODES; node++) {
      shape.add(Shape.ROOT, node + "x".repeat(50_000));
    }
    try (KafkaConsumer<byte[], byte[]> merged =
        KafkaClients.consumerOf(kafka, kafka.topics().merged())) {
      Pipeline.sendRecords(
          sender,
          InputRecords.of(
              Fragments.of(Fragments.TIME)
                  .job(job)
                  .shape(shape.build())
                  .columns(MetricColumn.of(Fragments.TIME, new double[NODES]))
                  .cumulative(true)
                  .rankCount(1)
                  .last(true)
                  .build()));
      await()
          .pollInSameThread()
          .pollInterval(Duration.ofMillis(1))
          .atMost(Pipeline.PATIENCE)
          .until(() -> hasSecondChunk(merged, job));
    }
  }

  private static boolean hasSecondChunk(KafkaConsumer<byte[], byte[]> merged, String job) {
    for (var record : merged.poll(Duration.ofMillis(100))) {
      if (new String(record.key(), UTF_8).equals(job + "/1")) {
        return true;
      }
    }
    return false;
  }
}
