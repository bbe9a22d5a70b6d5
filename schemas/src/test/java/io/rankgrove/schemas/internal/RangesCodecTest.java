package io.rankgrove.schemas.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.time.RangeSet;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import io.rankgrove.testing.Mutations;
import io.rankgrove.testing.RangeScenario;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;

class RangesCodecTest {
  private static final Schema SCHEMA = RecordType.RANGES.schema();

  private static final TimeRanges FULL =
      TimeRanges.builder("job", "source", 9)
          .rank(40)
          .thread(2)
          .cumulative(true)
          .window(new Window(1, 99))
          .tracks(
              Track.builder("kernel", "stream 7").add(5, 8, "gemm").add(2, 3, "nccl", 0.5).build(),
              Track.builder("mpi").add(4, 6).build())
          .build();

  @Test
  void avroItselfReadsEveryFieldAndWritesTheSameBytes() throws IOException {
    byte[] record = RangesCodec.encode(FULL);

    GenericRecord read = PlainAvro.read(RecordType.RANGES, record);

    assertThat(read.toString().replace('"', '\''))
        .startsWith(
            "{'job': 'job', 'rank': 40, 'thread': 2, 'source': 'source', 'sequence': 9, 'part': 0,"
                + " 'partCount': 1, 'cumulative': true, 'windowStartNs': 1, 'windowEndNs': 99,"
                + " 'tracks': [{'category': 'kernel', 'stream': 'stream 7', 'starts': [5, 2],"
                + " 'ends': [8, 3], 'weights': [1.0, 0.5], 'names': ['gemm', 'nccl'],"
                + " 'nameIndexes': [0, 1]}");
    assertThat(RangesCodec.encode(RangesCodec.decode(PlainAvro.write(read)))).isEqualTo(record);
    assertThat(RecordAddress.of(record).key()).isEqualTo(RecordKeys.of("job", 40));
  }

  @Test
  void aRecordNeedsOnlyACategoryWithStartsAndEnds() throws IOException {
    TimeRanges ranges = RangesCodec.decode(plain(track -> track));

    assertThat(ranges.window()).isEqualTo(new Window(10, 40));
    assertThat(ranges.tracks().get(0).name(1)).isEqualTo("io");
    assertThat(ranges.tracks().get(0).weight(1)).isOne();
  }

  @Test
  void arraysThatDoNotFitAreRejectedWithTheirPlace() {
    Map.<String, UnaryOperator<GenericRecordBuilder>>of(
            "range 1 of category 'io' ends at 29 ns, before its start at 30",
            track -> track.set("ends", List.of(20L, 29L)),
            "2 starts but 1 ends",
            track -> track.set("ends", List.of(20L)),
            "2 starts but 1 weights",
            track -> track.set("weights", List.of(2.0)),
            "2 starts but 0 name indexes",
            track -> track.set("names", List.of("a", "b")),
            "range 1 of category 'io' has the name index 1",
            track -> track.set("nameIndexes", List.of(0, 1)))
        .forEach(
            (message, edit) ->
                assertThatThrownBy(() -> RangesCodec.decode(plain(edit)))
                    .isInstanceOf(InvalidFragmentException.class)
                    .hasMessageContaining(message));
  }

  @Test
  void manyRangesWithLongNamesTravelInPartsOfTheUsualSize() {
    Track.Builder track = Track.builder("kernel");
    for (int i = 0; i < 60_000; i++) {
      long startNs = RangeScenario.EPOCH_NS + 10L * i;
      track.add(startNs, startNs + 5, i < 1_000 ? "é".repeat(1_000) + i : "short", i);
    }

    List<byte[]> records =
        InputRecords.of(TimeRanges.builder("j", "s", 0).tracks(track.build()).build());

    assertThat(records).hasSizeGreaterThan(2).allMatch(r -> r.length <= InputRecords.TARGET_BYTES);
    List<Track> parts =
        records.stream().flatMap(r -> RangesCodec.decode(r).tracks().stream()).toList();
    assertThat(RangeSet.union(parts).lengthNs()).isEqualTo(5 * 60_000);
  }

  @Test
  void aMutatedRecordIsReadOrRejected() {
    Mutations.assertReadOrRefused(
        RangesCodec.encode(FULL), RangesCodec::decode, InvalidFragmentException.class);
  }

  private static byte[] plain(UnaryOperator<GenericRecordBuilder> edit) throws IOException {
    GenericRecordBuilder track =
        new GenericRecordBuilder(SCHEMA.getField("tracks").schema().getElementType())
            .set("category", "io")
            .set("starts", List.of(10L, 30L))
            .set("ends", List.of(20L, 40L));
    return PlainAvro.write(
        new GenericRecordBuilder(SCHEMA)
            .set("job", "plain")
            .set("source", "s")
            .set("sequence", 0L)
            .set("tracks", List.of(edit.apply(track).build()))
            .build());
  }
}
