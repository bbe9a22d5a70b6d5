package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.client.internal.DeliveryReport;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.schemas.Rejection;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.JobEditCodec;
import io.rankgrove.testing.Fragments;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** What only the merger can settle, since it happens after a server has checked an edit. */
class EditRacesIT {
  private final Pipeline pipeline = Pipeline.get();
  private final JobCatalog catalog = pipeline.merger.catalog();

  @Test
  void ofTwoJobsThatAskForOneNameTheFirstGetsIt() {
    pipeline.send(rank("rival-1", 0), rank("rival-2", 0));

    DeliveryReport report = send(rename("rival-1", "rival"), rename("rival-2", "rival"));

    assertThat(report.rejections()).map(Rejection::job).containsExactly("rival-2");
    awaitNames("rival", "rival", "rival-2");
    assertThat(catalog.status("rival").map(JobStatus::sentAs)).contains("rival-1");
    pipeline.awaitTree("rival-1", tree -> "rival".equals(tree.metadata().get("rankgrove.name")));
  }

  @Test
  void aJobGivesItsNewNameUpToDataThatCameFirst() throws InterruptedException {
    pipeline.send(rank("clash-old", 0), rank("clash", 64));

    send(rename("clash-old", "clash"));

    assertThat(pipeline.merger.awaitCaughtUp(Pipeline.PATIENCE)).isTrue();
    awaitNames("clash", "clash", "clash-old");
  }

  @Test
  void anEditThatADeletionOvertakesDoesNotPassToTheNextJob() throws InterruptedException {
    pipeline.send(rank("reborn", 0));

    send(rename("reborn", "reborn-2"), InputRecords.deletion("reborn"));
    assertThat(pipeline.merger.awaitCaughtUp(Pipeline.PATIENCE)).isTrue();
    awaitNames("reborn");

    assertThat(pipeline.send(rank("reborn", 0), rank("reborn-2", 0)).applied()).isEqualTo(2);
    awaitNames("reborn", "reborn", "reborn-2");
  }

  @Test
  void aDeletionThatOnlyTheDecidingPartitionGetsStillErasesARenamedJob() throws Exception {
    pipeline.send(
        IntStream.range(0, 16).mapToObj(group -> rank("torn", 32 * group).build()).toList());
    send(rename("torn", "torn-2"));
    assertThat(pipeline.merger.awaitCaughtUp(Pipeline.PATIENCE)).isTrue();

    try (Producer<byte[], byte[]> producer =
        new KafkaProducer<>(
            pipeline.kafka.propertiesFor("producer"),
            new ByteArraySerializer(),
            new ByteArraySerializer())) {
      producer
          .send(
              new ProducerRecord<>(
                  pipeline.kafka.topics().fragments(), 0, null, InputRecords.deletion("torn-2")))
          .get();
    }

    awaitNames("torn");
  }

  private void awaitNames(String prefix, String... names) {
    await()
        .atMost(Pipeline.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(catalog.list(prefix))
                    .map(job -> job.status().job())
                    .containsExactlyInAnyOrder(names));
  }

  private DeliveryReport send(byte[]... records) {
    return Pipeline.sendRecords(pipeline.receipted, List.of(records));
  }

  private static byte[] rename(String job, String name) {
    return JobEditCodec.encode(job, JobEdits.ofName(name));
  }

  private static Fragment.Builder rank(String job, int rank) {
    return Fragments.of(Fragments.TIME, "main=1").job(job).rank(rank);
  }
}
