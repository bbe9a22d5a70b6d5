package io.rankgrove.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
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

  /** The record lies behind an open transaction, which only the restarted broker can abort. */
  @Test
  void keepsALargeAcknowledgedRecordReadableThroughACrashAndAChangeOfPorts() throws Exception {
    byte[] value = new byte[8 << 20];
    new Random(1).nextBytes(value);
    Path crashed = directory.resolve("as a crash leaves it");
    try (EmbeddedBroker first = EmbeddedBroker.start(directory.resolve("first"), 0);
        Admin admin = Admin.create(Map.of("bootstrap.servers", first.bootstrap()));
        Producer<byte[], byte[]> unfinished =
            producer(first, Map.of("transactional.id", "open", "transaction.timeout.ms", 1_500));
        Producer<byte[], byte[]> plain = producer(first, Map.of("max.request.size", 9 << 20))) {
      // The more partitions, the longer the restarted broker is between leaders.
      admin.createTopics(List.of(new NewTopic(PARTITION.topic(), 12, (short) 1))).all().get();
      unfinished.initTransactions();
      unfinished.beginTransaction();
      send(unfinished, new byte[1]);
      send(plain, value);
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

  private static Producer<byte[], byte[]> producer(EmbeddedBroker broker, Map<String, ?> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.put("bootstrap.servers", broker.bootstrap());
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private static void send(Producer<byte[], byte[]> producer, byte[] value) throws Exception {
    producer
        .send(new ProducerRecord<>(PARTITION.topic(), PARTITION.partition(), null, value))
        .get();
  }

  private static byte[] consume(EmbeddedBroker broker) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            broker.bootstrap(),
            "auto.offset.reset",
            "earliest",
            "isolation.level",
            "read_committed");
    try (KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
      consumer.assign(List.of(PARTITION));
      // A poll that only passes the aborted record returns nothing.
      List<ConsumerRecord<byte[], byte[]>> records =
          Stream.generate(() -> consumer.poll(Duration.ofSeconds(10)).records(PARTITION))
              .limit(4)
              .filter(polled -> !polled.isEmpty())
              .findFirst()
              .orElse(List.of());
      assertThat(records).hasSize(1);
      return records.get(0).value();
    }
  }

  /**
   * Copies a running broker's files, less those that it renames as it goes. Its own topics sort
   * first, so the copy has no ended transaction without its markers.
   */
  private static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.sorted().toList()) {
        if (Files.isDirectory(entry)) {
          copy(entry, to.resolve(entry.getFileName()));
        } else if (!entry.toString().endsWith(".tmp")) {
          Files.copy(entry, to.resolve(entry.getFileName()));
        }
      }
    }
  }
}
