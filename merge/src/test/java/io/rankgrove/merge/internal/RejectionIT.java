package io.rankgrove.merge.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.client.internal.DeliveryReport;
import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.model.Counters;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.Rejection;
import io.rankgrove.schemas.internal.RangesCodec;
import io.rankgrove.schemas.internal.RecordType;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class RejectionIT {
  private static final String JOB = "rejections";

  private final Pipeline pipeline = Pipeline.get();

  private static Fragment.Builder good(long sequence) {
    return Fragments.of(Fragments.TIME, "main=1", "main/solve=2").job(JOB).sequence(sequence);
  }

  /** A good record as Avro's generic writer gives it back after a change. */
  @SuppressWarnings("unchecked")
  private static byte[] edited(BiConsumer<GenericRecord, GenericRecord> shapeAndColumn)
      throws IOException {
    Schema schema = RecordType.FRAGMENT.schema();
    GenericRecord record =
        new BinaryMessageDecoder<GenericRecord>(GenericData.get(), schema)
            .decode(FragmentCodec.encode(good(1).build()));
    shapeAndColumn.accept(
        (GenericRecord) record.get("shape"), ((List<GenericRecord>) record.get("columns")).get(0));
    return new BinaryMessageEncoder<GenericRecord>(GenericData.get(), schema)
        .encode(record)
        .array();
  }

  @SuppressWarnings("unchecked")
  private static byte[] rangeThatEndsBeforeItStarts() throws IOException {
    Schema schema = RecordType.RANGES.schema();
    Track track = Track.builder("io").add(8, 9).build();
    GenericRecord record =
        new BinaryMessageDecoder<GenericRecord>(GenericData.get(), schema)
            .decode(
                RangesCodec.encode(TimeRanges.builder(JOB, "s", 0).rank(3).tracks(track).build()));
    ((List<GenericRecord>) record.get("tracks")).get(0).put("ends", List.of(6L));
    return new BinaryMessageEncoder<GenericRecord>(GenericData.get(), schema)
        .encode(record)
        .array();
  }

  @Test
  void eachBadRecordIsRejectedWithItsReasonAndChangesNothing() throws IOException {
    byte[] unknownSchema = FragmentCodec.encode(good(1).build());
    unknownSchema[5]++;
    Map<RejectReason, byte[]> bad = new EnumMap<>(RejectReason.class);
    bad.put(RejectReason.NOT_AVRO, "main;solve 12".getBytes(UTF_8));
    bad.put(RejectReason.UNKNOWN_SCHEMA, unknownSchema);
    bad.put(RejectReason.MALFORMED, Arrays.copyOf(FragmentCodec.encode(good(1).build()), 60));
    bad.put(RejectReason.BAD_FIELD, RecordType.JOB_DELETION.start().writeString("a/b").toBytes());
    bad.put(
        RejectReason.BAD_SHAPE, edited((shape, column) -> shape.put("parents", List.of(-1, 7))));
    bad.put(RejectReason.BAD_COLUMN, edited((shape, column) -> column.put("laps", List.of(1.0))));
    bad.put(RejectReason.BAD_RANGE, rangeThatEndsBeforeItStarts());
    bad.put(RejectReason.METRIC_REDECLARED, edited((shape, column) -> column.put("unit", "msec")));
    bad.put(
        RejectReason.LIMIT_EXCEEDED,
        FragmentCodec.encode(
            Fragments.tree(10_001, node -> node - 1).job(JOB).sequence(1).build()));
    pipeline.send(good(0));

    DeliveryReport report = Pipeline.sendRecords(pipeline.receipted, List.copyOf(bad.values()));

    assertThat(report.rejected()).isEqualTo(RejectReason.values().length);
    assertThat(Fragments.entries(pipeline.frame(JOB), "time"))
        .containsExactly("main=1", "main/solve=2");
    Map<String, Rejection> kept =
        pipeline.read(pipeline.kafka.topics().rejected()).stream()
            .map(record -> Rejection.decode(record.value()))
            .filter(rejection -> rejection.size() > 0)
            .collect(Collectors.toMap(Rejection::reason, rejection -> rejection));
    bad.forEach(
        (reason, record) ->
            assertThat(kept.get(reason.name()).content()).as(reason.name()).isEqualTo(record));
    assertThat(kept.get("LIMIT_EXCEEDED").message()).contains("10,001", "10,000", "--limit depth");
    assertThat(kept.get("METRIC_REDECLARED").message()).contains("'time'", "sec", "msec");
    assertThat(kept.get("BAD_RANGE").message()).contains("range 0 of category 'io' ends at 6");
    assertThat(kept.get("BAD_RANGE").rank()).isEqualTo(3);
    assertThat(kept.get("BAD_SHAPE").job()).isEqualTo(JOB);

    assertThat(pipeline.send(good(1), good(1)).applied())
        .as("the sequence is still free")
        .isEqualTo(1);
    assertThat(Fragments.entries(pipeline.frame(JOB), "time"))
        .containsExactly("main=2", "main/solve=4");
    assertThat(pipeline.merger.status(JOB).orElseThrow().counters())
        .isEqualTo(new Counters(2, 1, 6));
    await()
        .atMost(Pipeline.PATIENCE)
        .until(() -> pipeline.committed.containsKey("METRIC_REDECLARED"));
    assertThat(pipeline.committed.get("METRIC_REDECLARED").sum()).isEqualTo(1);
  }

  @Test
  void aRecordWithoutAValueIsRejectedToo() throws Exception {
    try (Producer<byte[], byte[]> producer = KafkaClients.producer(pipeline.kafka)) {
      producer.send(new ProducerRecord<>(pipeline.kafka.topics().fragments(), null, null)).get();
    }

    await()
        .atMost(Pipeline.PATIENCE)
        .until(
            () ->
                pipeline.read(pipeline.kafka.topics().rejected()).stream()
                    .anyMatch(record -> Rejection.decode(record.value()).size() == 0));
    assertThat(pipeline.merger.catalog().list(""))
        .extracting(job -> job.status().job())
        .doesNotContain("");
  }
}
