package io.rankgrove.cli;

import static io.rankgrove.testing.FormatSamples.FORMAT_2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.cli.internal.Logging;
import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.merge.internal.JobCatalog;
import io.rankgrove.merge.internal.store.StoreKeys;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.server.Service;
import io.rankgrove.testing.Format2Jobs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts a server on the data directory among the samples, which a crash has left. */
class Format2DataDirectoryLongIT {
  @Test
  void replaysWhatWasPendingAndStillKnowsRepeats(@TempDir Path directory) throws Exception {
    Format1DataDirectoryIT.unpack(
        Files.newInputStream(FORMAT_2.file("data-directory.zip")), directory);
    Logging.silence();

    try (Service service = Service.startOnFreePorts(directory.resolve("data"))) {
      SampleJobs sender = new SampleJobs(service);
      sender.upload();
      sender.pushes();
      assertThat(service.merger().awaitCaughtUp(Duration.ofMinutes(1))).isTrue();

      JobCatalog jobs = service.merger().catalog();
      assertThat(jobs.list(""))
          .map(job -> job.outline().job())
          .containsExactlyInAnyOrder(
              "baseline",
              "restored",
              "graph",
              "files",
              "uploaded",
              "pushed",
              "restarted",
              "many",
              "wide");
      Format2Jobs.assertAll("baseline", jobs::data);
      assertThat(sender.rankgrove("alerts", "--open").out())
          .containsPattern("baseline +failed .* MPI_Abort with code 42");
    }
  }

  /** The file {@code format} does not guard the topics of an outside cluster. */
  @Test
  void aStoreOfANewerFormatStopsTheServerWithThatReason(@TempDir Path data) throws Exception {
    Logging.silence();
    byte[] header = new AvroWriter().writeInt(StoredFormat.VERSION + 1).toBytes();
    try (Service service = Service.startOnFreePorts(data);
        Producer<byte[], byte[]> producer =
            KafkaClients.producer(KafkaSettings.of(service.bootstrap()))) {
      byte[] key = new StoreKeys("later").header().get();
      producer.send(new ProducerRecord<>("rankgrove-jobs-changelog", 0, key, header)).get();
    }
    PathUtils.deleteDirectory(data.resolve("state"));

    assertThatThrownBy(() -> Service.startOnFreePorts(data).close())
        .hasMessageContaining("the merger stopped: a stored value has format");
  }
}
