package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Node;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Shape;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.testing.Mutations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.BinaryData;
import org.junit.jupiter.api.Test;

class FragmentCodecTest {
  private static final List<String> LABELS = List.of("main", "solve");

  private static Fragment everyField() {
    Shape.Builder shape = Shape.builder();
    int main =
        shape.add(Shape.ROOT, "main", Map.of("file", "a.c"), Map.of("name", "Hauptprogramm ü"));
    shape.add(Shape.BOOKMARK, new Node(3, -17, 99, "", Map.of(), Map.of()));
    shape.link(Shape.ROOT, main);
    MetricColumn column =
        MetricColumn.of(
            new Metric("cpu", "%", 0.01, false, true, Combine.SUM, true), 1, Double.NaN);
    for (Field field : Field.ALL.subList(1, Field.ALL.size())) {
      column = column.with(field, 10 + field.ordinal(), Double.NaN);
    }
    return Fragment.builder("job", "life", 7)
        .rank(33)
        .thread(2)
        .rankCount(64)
        .host("node9")
        .part(1, 3)
        .cumulative(true)
        .span(5, 6)
        .openNode(main)
        .parameters(Map.of("n", "20"))
        .metadata(Map.of("compiler", "gcc"))
        .shape(shape.build())
        .columns(column)
        .build();
  }

  @Test
  void avroReadsEveryFieldThatWeWriteUnderItsName() throws IOException {
    GenericRecord record = PlainAvro.read(RecordType.FRAGMENT, FragmentCodec.encode(everyField()));

    assertThat(record.toString())
        .startsWith(
            """
            {"job": "job", "rank": 33, "thread": 2, "rankCount": 64, "host": "node9", \
            "source": "life", "sequence": 7, "part": 1, "partCount": 3, "cumulative": true, \
            "last": false, "startNs": 5, "endNs": 6, "openNode": 0, "parameters": {"n": "20"}, \
            "metadata": {"compiler": "gcc"}, "columns": [{"name": "cpu", "unit": "%", \
            "scale": 0.01, "inclusive": false, "threadScoped": true, "combine": "SUM", \
            "ratio": true, "values": [1.0, "NaN"], "denominators": [11.0, "NaN"], \
            "laps": [12.0, "NaN"], "counts": [13.0, "NaN"], "sums": [14.0, "NaN"], \
            "sumsOfSquares": [15.0, "NaN"], "minima": [16.0, "NaN"], "maxima": [17.0, "NaN"]}], \
            "shape": {"labels": ["main", ""], "parents": [-1, -2], "depths": [0, 3], "hashes": [""")
        .contains(
            ", -17], \"rollingHashes\": [",
            ", 99], \"attributes\": [{\"node\": 0, \"name\": \"file\"")
        .endsWith("\"edges\": [{\"caller\": -1, \"callee\": 0}]}}");
  }

  @Test
  void decodingGivesBackWhatWasEncoded() {
    assertThat(FragmentCodec.decode(FragmentCodec.encode(everyField())))
        .usingRecursiveComparison()
        .withComparatorForType(Double::compare, Double.class)
        .isEqualTo(everyField());
  }

  @Test
  void hashesThatASenderLeavesOutAreComputed() throws IOException {
    Fragment fragment =
        FragmentCodec.decode(
            PlainAvro.write(PlainAvro.fragment(LABELS, List.of(-1, 0), List.of(3.0, 2.0))));

    Node main = Node.under(null, "main", Map.of(), Map.of());
    assertThat(fragment.shape().node(1)).isEqualTo(Node.under(main, "solve", Map.of(), Map.of()));
    assertThat(fragment.columns().get(0).metric()).isEqualTo(Metric.inclusive("time (inc)", ""));
    assertThat(fragment.columns().get(0).fields()).containsOnlyKeys(Field.VALUE);
  }

  @Test
  void aLabelThatIsNotUtf8HasTheHashOfWhatIsShown() throws IOException {
    byte[] record = plain(List.of(-1, 0), List.of(3.0, 2.0));
    record[new String(record, ISO_8859_1).indexOf("main")] = (byte) 0xFF;

    assertThat(FragmentCodec.decode(record).shape().node(0))
        .isEqualTo(Node.under(null, "\uFFFDain", Map.of(), Map.of()));
  }

  @Test
  void numbersOfEveryLengthAreReadAsAvroWritesThem() {
    for (int shift = 0; shift < Long.SIZE; shift++) {
      for (long number : new long[] {1L << shift, (1L << shift) - 1, -(1L << shift)}) {
        byte[] bytes = new byte[10];
        int length = BinaryData.encodeLong(number, bytes, 0);
        AvroReader in = new AvroReader(ByteBuffer.wrap(bytes, 0, length));

        assertThat(in.readLong()).isEqualTo(number);
        assertThat(in.remaining()).isZero();
      }
    }
    byte[] endless = new byte[11];
    Arrays.fill(endless, (byte) 0x80);
    assertThatThrownBy(new AvroReader(endless)::readLong).hasMessageContaining("too long");
  }

  @Test
  void arraysMayComeInBlocks() throws IOException {
    List<Double> values = IntStream.range(0, 100).mapToObj(i -> i * 0.5).toList();
    GenericRecord record =
        PlainAvro.fragment(
            Collections.nCopies(100, "f"), IntStream.range(-1, 99).boxed().toList(), values);
    byte[] inBlocks = PlainAvro.writeInBlocks(record);

    assertThat(inBlocks).isNotEqualTo(PlainAvro.write(record));
    assertThat(FragmentCodec.encode(FragmentCodec.decode(inBlocks)))
        .isEqualTo(PlainAvro.write(record));
    assertThat(InputRecords.next(ByteBuffer.wrap(inBlocks))).isEqualTo(inBlocks);
  }

  @Test
  void aShapeThatKeepsComingIsTheSameInstance() {
    FragmentDecoder decoder = new FragmentDecoder(Limits.DEFAULT);
    decoder.decode(FragmentCodec.encode(everyField()));
    Fragment later = everyField().toBuilder().sequence(800).rank(0).build();

    assertThat(decoder.decode(FragmentCodec.encode(everyField())).shape())
        .isSameAs(decoder.decode(FragmentCodec.encode(later)).shape());
  }

  @Test
  void concatenatedRecordsAreCutApart() {
    List<byte[]> records =
        List.of(
            FragmentCodec.encode(everyField()),
            InputRecords.revision("job", "life", 7),
            InputRecords.deletion("job"));
    ByteBuffer all = ByteBuffer.allocate(4096);
    records.forEach(all::put);
    all.flip();

    records.forEach(record -> assertThat(InputRecords.next(all)).isEqualTo(record));
    assertThat(all.hasRemaining()).isFalse();
  }

  @Test
  void eachKindOfBadRecordHasItsReason() throws IOException {
    byte[] good = FragmentCodec.encode(everyField());
    byte[] otherSchema = good.clone();
    otherSchema[2]++;

    assertRejected("{\"job\": \"as JSON\"}".getBytes(UTF_8), RejectReason.NOT_AVRO, "C3 01");
    assertRejected(otherSchema, RejectReason.UNKNOWN_SCHEMA, "Fragment.avsc");
    assertRejected(Arrays.copyOf(good, 30), RejectReason.MALFORMED, "at byte");
    assertRejected(Arrays.copyOf(good, good.length + 2), RejectReason.MALFORMED, "2 bytes follow");
    assertRejected(
        RecordType.FRAGMENT.start().writeLong(1L << 40).toBytes(),
        RejectReason.MALFORMED,
        "1099511627776");
    assertRejected(
        plain(List.of(-1, 1), List.of(1.0, 1.0)), RejectReason.BAD_SHAPE, "parent position 1");
    assertRejected(
        plain(List.of(-1), List.of(1.0, 1.0)), RejectReason.BAD_SHAPE, "2 labels but 1 parents");
    assertRejected(plain(List.of(-1, 0), List.of(1.0)), RejectReason.BAD_COLUMN, "has length 1");
  }

  @Test
  void mutatedRecordsAreReadOrRefusedAndNothingElse() {
    Random random = new Random(20_260_101);
    byte[] good = FragmentCodec.encode(everyField());
    Set<RejectReason> reasons = EnumSet.noneOf(RejectReason.class);
    for (int round = 0; round < 20_000; round++) {
      byte[] record = Mutations.of(good, random);
      for (Runnable read :
          List.<Runnable>of(
              () -> FragmentCodec.decode(record),
              () -> InputRecords.next(ByteBuffer.wrap(record)),
              () -> RecordAddress.of(record))) {
        try {
          read.run();
        } catch (InvalidFragmentException e) {
          reasons.add(e.reason());
        }
      }
    }
    assertThat(reasons)
        .contains(
            RejectReason.MALFORMED,
            RejectReason.BAD_FIELD,
            RejectReason.BAD_SHAPE,
            RejectReason.BAD_COLUMN);
  }

  private static byte[] plain(List<Integer> parents, List<Double> values) throws IOException {
    return PlainAvro.write(PlainAvro.fragment(LABELS, parents, values));
  }

  private static void assertRejected(byte[] record, RejectReason reason, String words) {
    assertThatThrownBy(() -> FragmentCodec.decode(record))
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            InvalidFragmentException.class, e -> assertThat(e.reason()).isEqualTo(reason));
  }
}
