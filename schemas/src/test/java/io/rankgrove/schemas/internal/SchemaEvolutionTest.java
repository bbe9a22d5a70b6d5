package io.rankgrove.schemas.internal;

import static org.apache.avro.SchemaCompatibility.checkReaderWriterCompatibility;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.message.BinaryMessageDecoder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Refuses a change of a schema that would break a program written against format 1. */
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
