package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.client.internal.DeliveryReport;
import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.client.internal.ReceiptedProducer;
import io.rankgrove.merge.internal.store.StoreKeys;
import io.rankgrove.merge.internal.topology.MergeListener;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Topics;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** Stops and starts a merger of its own, on the shared broker. */
class RecoveryIT {
  private final Pipeline pipeline = Pipeline.get();

  /** A failed thread that stayed in the group would hold the test up beyond its patience. */
  private final KafkaSettings kafka =
      pipeline
          .kafka
          .withTopics(new Topics("recovery"))
          .withProperties(Map.of("session.timeout.ms", "300000"));

  private final LongAdder replayed = new LongAdder();

  private final MergeListener listener =
      new MergeListener() {
        @Override
        public void committed(Outcome outcome, RejectReason reason, Duration sinceArrival) {}

        @Override
        public void replayed() {
          replayed.increment();
        }
      };

  @Test
  void aCleanStopLeavesNothingToReplayAndAJobThatKeepsFailingIsSetAside() throws Exception {
    try (Merger merger = pipeline.startMerger(kafka, 1, listener);
        ReceiptedProducer sender = ReceiptedProducer.connect(kafka)) {
      send(sender, work("sound", 0), work("sound", 1), work("broken", 0));
      assertThat(times(merger, "sound")).containsExactly("f=2");
    }
    storeUnreadableNodes("broken");

    try (Merger merger = pipeline.startMerger(kafka, 1, listener);
        ReceiptedProducer sender = ReceiptedProducer.connect(kafka)) {
      assertThat(replayed.sum()).isZero();
      DeliveryReport report = send(sender, work("sound", 2), work("broken", 1), work("sound", 3));

      assertThat(report.rejections()).singleElement().asString().contains("set aside");
      assertThat(merger.awaitReady(Pipeline.PATIENCE)).isTrue();
      assertThat(times(merger, "sound")).containsExactly("f=4");
      assertThat(merger.status("broken").orElseThrow().warnings())
          .anyMatch(warning -> warning.contains("set aside") && warning.contains("format 50"));

      Pipeline.sendRecords(sender, List.of(InputRecords.deletion("broken")));
      send(sender, work("broken", 1));
      assertThat(times(merger, "broken")).containsExactly("f=1");
    }
  }

  /** Through the changelog, whose new records a start adds to the store. */
  private void storeUnreadableNodes(String job) throws Exception {
    byte[] key = new StoreKeys(job).numbered(StoreKeys.Kind.NODES, 0).get();
    try (Producer<byte[], byte[]> producer = KafkaClients.producer(kafka)) {
      producer.send(new ProducerRecord<>("recovery-jobs-changelog", key, new byte[] {100})).get();
    }
  }

  private static DeliveryReport send(ReceiptedProducer sender, Fragment... fragments) {
    return Pipeline.sendRecords(
        sender, Stream.of(fragments).flatMap(it -> InputRecords.of(it).stream()).toList());
  }

  private static List<String> times(Merger merger, String job) {
    return Fragments.entries(
        FrameAssembler.assemble(merger.job(job), Scope.ALL, Limits.DEFAULT), "time");
  }

  private static Fragment work(String job, long sequence) {
    return Fragments.of(Fragments.TIME, "f=1").job(job).sequence(sequence).build();
  }
}
