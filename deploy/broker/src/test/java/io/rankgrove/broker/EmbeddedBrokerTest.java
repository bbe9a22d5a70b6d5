package io.rankgrove.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class EmbeddedBrokerTest {
  private static final TopicPartition PARTITION = new TopicPartition("kept", 0);

  @TempDir Path directory;

  @Test
  void keepsALargeAcknowledgedRecordThroughACrashAndAChangeOfPorts() throws Exception {
    byte[] value = new byte[8 << 20];
    new Random(1).nextBytes(value);
    Path crashed = directory.resolve("as a crash leaves it");
    try (EmbeddedBroker first = EmbeddedBroker.start(directory.resolve("first"), 0)) {
      produce(first, value);
      copy(directory.resolve("first"), crashed);
    }

    try (EmbeddedBroker second = EmbeddedBroker.start(crashed, 0)) {
      assertThat(Arrays.mismatch(consume(second), value)).isEqualTo(-1);
    }
  }

  @Test
  void refusesAPortInUseBeforeItWritesAnything() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> EmbeddedBroker.start(directory, taken.getLocalPort()))
          .isInstanceOf(BindException.class)
          .hasMessageContaining("127.0.0.1:" + taken.getLocalPort());
    }
    assertThat(directory).isEmptyDirectory();
  }

  private static void produce(EmbeddedBroker broker, byte[] value) throws Exception {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", broker.bootstrap(), "max.request.size", 9 << 20);
    try (Admin admin = Admin.create(settings);
        Producer<byte[], byte[]> producer =
            new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      admin.createTopics(List.of(new NewTopic(PARTITION.topic(), 1, (short) 1))).all().get();
      producer.send(new ProducerRecord<>(PARTITION.topic(), value)).get();
    }
  }

  private static byte[] consume(EmbeddedBroker broker) {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", broker.bootstrap(), "auto.offset.reset", "earliest");
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(PARTITION));
      List<ConsumerRecord<byte[], byte[]>> records =
          consumer.poll(Duration.ofMinutes(1)).records(PARTITION);
      assertThat(records).hasSize(1);
      return records.get(0).value();
    }
  }

  /** Copies a running broker's files, less those that it renames as it goes. */
  private static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(from)) {
      for (Path entry : entries) {
        if (Files.isDirectory(entry)) {
          copy(entry, to.resolve(entry.getFileName()));
        } else if (!entry.toString().endsWith(".tmp")) {
          Files.copy(entry, to.resolve(entry.getFileName()));
        }
      }
    }
  }
}
