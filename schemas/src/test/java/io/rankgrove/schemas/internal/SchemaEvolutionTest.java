package io.rankgrove.schemas.internal;

import static org.apache.avro.SchemaCompatibility.checkReaderWriterCompatibility;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.rankgrove.testing.FormatSamples;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Refuses a change of a schema that would break a program written against an earlier format. */
class SchemaEvolutionTest {
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"RESTORATION", "JOB_EDIT"})
  void todaysSchemaReadsFormat1(RecordType type) {
    assertReads(type.schema(), Format1.schema(type));
  }

  @ParameterizedTest
  @EnumSource(names = {"REJECTION", "CHUNK", "MERGED_TREE"})
  void aConsumerOfFormat1ReadsWhatIsPublishedToday(RecordType type) {
    assertReads(Format1.schema(type), type.schema());
  }

  @ParameterizedTest
  @EnumSource
  void theHeaderHasTheFingerprintOfTheSchemaAsItIs(RecordType type) {
    long written =
        ByteBuffer.wrap(type.start().toBytes()).order(ByteOrder.LITTLE_ENDIAN).getLong(2);

    assertThat(written).isEqualTo(SchemaNormalization.parsingFingerprint64(type.schema()));
  }

  /** Even a compatible change gives a new fingerprint, while senders go on naming the old one. */
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"RESTORATION", "JOB_EDIT"})
  void theFingerprintOfFormat1IsStillKnown(RecordType type) throws IOException {
    byte[] record = Format1.record(type);
    GenericRecord asNamed =
        new BinaryMessageDecoder<GenericRecord>(GenericData.get(), Format1.schema(type))
            .decode(record);

    assertThat(asNamed.get("job")).hasToString("heat");
    assertThatCode(() -> type.open(record)).doesNotThrowAnyException();
  }

  /** Neither Avro's check nor the fingerprint covers them, and JSON senders rely on them. */
  @ParameterizedTest
  @EnumSource(names = {"FRAGMENT", "RANGES"})
  void defaultsStayAsTheyWere(RecordType type) {
    assertThat(defaults(type.schema())).containsAllEntriesOf(defaults(Format1.schema(type)));
  }

  @ParameterizedTest
  @MethodSource("namesOfFormat2")
  void todaysSchemaReadsFormat2AndKeepsItsDefaults(String name) throws IOException {
    assertReads(today(name), format2(name));
    assertThat(defaults(today(name))).containsAllEntriesOf(defaults(format2(name)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Rejection", "Chunk", "MergedTree"})
  void aConsumerOfFormat2ReadsWhatIsPublishedToday(String name) throws IOException {
    assertReads(format2(name), today(name));
  }

  @ParameterizedTest
  @MethodSource("namesOfFormat2")
  void theFingerprintOfFormat2IsStillKnown(String name) throws IOException {
    long fingerprint = SchemaNormalization.parsingFingerprint64(format2(name));
    byte[] header =
        new AvroWriter()
            .writeRaw(new byte[] {(byte) 0xC3, 1})
            .writeFixedLong(fingerprint)
            .toBytes();

    assertThatCode(() -> typeOf(name).open(header)).doesNotThrowAnyException();
  }

  @ParameterizedTest
  @EnumSource
  void theNewestSamplesHaveTheSchemaAsItIs(RecordType type) throws IOException {
    assertThat(frozen(FormatSamples.newest(), type.schema().getName())).isEqualTo(type.schema());
  }

  static Stream<String> namesOfFormat2() {
    return Stream.of(FormatSamples.FORMAT_2.file("schemas").toFile().list())
        .map(file -> file.replace(".avsc", ""));
  }

  private static Schema format2(String name) throws IOException {
    return frozen(FormatSamples.FORMAT_2, name);
  }

  private static Schema frozen(FormatSamples samples, String name) throws IOException {
    return new Schema.Parser().parse(samples.file("schemas/" + name + ".avsc").toFile());
  }

  private static Schema today(String name) {
    return typeOf(name).schema();
  }

  private static RecordType typeOf(String name) {
    return Stream.of(RecordType.values())
        .filter(type -> type.schema().getName().equals(name))
        .findAny()
        .orElseThrow();
  }

  private static void assertReads(Schema reader, Schema writer) {
    assertThat(checkReaderWriterCompatibility(reader, writer).getResult().getIncompatibilities())
        .isEmpty();
  }

  private static Map<String, Object> defaults(Schema schema) {
    if (schema.getType() == Schema.Type.ARRAY) {
      return defaults(schema.getElementType());
    }
    Map<String, Object> defaults = new HashMap<>();
    if (schema.getType() == Schema.Type.RECORD) {
      for (Schema.Field field : schema.getFields()) {
        if (field.hasDefaultValue()) {
          defaults.put(schema.getName() + "." + field.name(), field.defaultVal());
        }
        defaults.putAll(defaults(field.schema()));
      }
    }
    return defaults;
  }
}
