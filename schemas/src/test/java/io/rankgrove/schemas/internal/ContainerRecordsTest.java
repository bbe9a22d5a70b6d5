package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.testing.Mutations;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContainerRecordsTest {
  /** Without defaulted fields, in another order, and with the types that a table would have. */
  private static final String SLIM =
      """
      {"type": "record", "name": "Fragment", "fields": [
        {"name": "sequence", "type": "int"},
        {"name": "source", "type": "string"},
        {"name": "job", "type": "string"},
        {"name": "rank", "type": ["null", "long"]},
        {"name": "shape", "type": {"type": "record", "name": "S", "fields": [
          {"name": "labels", "type": {"type": "array", "items": "string"}},
          {"name": "parents", "type": {"type": "array", "items": "int"}}]}},
        {"name": "columns", "type": {"type": "array", "items": {"type": "record", "name": "C", "fields": [
          {"name": "name", "type": "string"},
          {"name": "combine", "type": {"type": "enum", "name": "E", "symbols": ["MAX", "SUM"]}},
          {"name": "values", "type": {"type": "array", "items": ["null", "float"]}}]}}}]}
      """;

  private static final String RECORD =
      """
      {"sequence": 1, "source": "s", "job": "j", "rank": {"long": 3},
       "shape": {"labels": ["a", "b"], "parents": [-1, 0]},
       "columns": [{"name": "t", "combine": "MAX", "values": [{"float": 1.5}, null]}]}
      """;

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate", "bzip2"})
  void resolvesTheWritersSchema(String codec) throws IOException {
    List<byte[]> expected = new ArrayList<>();
    String plain = RECORD.replaceAll("\\{\"(long|float)\": (\\S+)}", "$2");
    JsonRecords.read(plain.repeat(3).getBytes(UTF_8), expected::add);

    assertThat(read(container(SLIM, RECORD, codec, 3), 1_000)).containsExactlyElementsOf(expected);
  }

  @Test
  void saysWhatIsWrongWithASchema() {
    assertThatThrownBy(() -> readRenamed("Fragment", "Sample"))
        .hasMessageContaining("the header of the container file: its schema is 'Sample'");
    assertThatThrownBy(() -> readRenamed("rank", "process"))
        .hasMessageContaining("record 1 of the container file: a Fragment has no field 'process'");
    assertThatThrownBy(() -> readRenamed("source", "host"))
        .hasMessageContaining("needs the field 'source'");
    assertThatThrownBy(() -> readRenamed("sequence", "host"))
        .hasMessageContaining("has int in 'host', where string is needed");
  }

  @Test
  void refusesAHugeSchemaBeforeParsingIt() throws IOException {
    String padded = SLIM.replaceFirst("\\{", "{\"doc\": \"" + "x".repeat(1 << 20) + "\",");
    byte[] file = container(padded, RECORD, "null", 1);

    assertThatThrownBy(() -> read(file, 1_000))
        .hasMessageContaining("its schema is past the limit of 1048576 bytes");
  }

  @Test
  void boundsWhatTheBlocksUnpackTo() throws IOException {
    byte[] file = container(SLIM, RECORD, "deflate", 100);

    assertThatThrownBy(() -> read(file, 500)).hasMessageContaining("limit of 500 bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "deflate"})
  void refusesDamagedFilesOrMakesRecordsThatCanBeFramed(String codec) throws IOException {
    byte[] sound = container(SLIM, RECORD, codec, 3);
    Random random = new Random(5);
    for (int round = 0; round < 1_000; round++) {
      byte[] file = sound.clone();
      file[file.length - 1 - random.nextInt(round % 2 == 0 ? 120 : file.length)] =
          (byte) random.nextInt();
      List<byte[]> records = List.of();
      try {
        records = read(file, 1_000);
      } catch (BadInputException e) {
        assertThat(e).hasMessageContaining("of the container file");
      }
      records.forEach(InputRecords::checkFraming);
    }
    assertThatThrownBy(() -> read(Arrays.copyOf(sound, sound.length - 1), 1_000))
        .hasMessageContaining("record 3 ");
  }

  @Test
  void aFileWithHugeDeclaredLengthsIsReadOrRefused() throws IOException {
    Mutations.assertReadOrRefused(
        container(SLIM, RECORD, "null", 8), file -> read(file, 2_000), BadInputException.class);
  }

  private static void readRenamed(String name, String other) throws IOException {
    read(container(SLIM.replace(name, other), RECORD.replace(name, other), "null", 1), 1_000);
  }

  private static List<byte[]> read(byte[] file, int maxBytes) {
    List<byte[]> records = new ArrayList<>();
    ContainerRecords.read(file, maxBytes, records::add);
    return records;
  }

  /** A block for each copy of the record. */
  private static byte[] container(String schemaText, String json, String codec, int copies)
      throws IOException {
    Schema schema = new Schema.Parser().parse(schemaText);
    Object record =
        new GenericDatumReader<>(schema).read(null, DecoderFactory.get().jsonDecoder(schema, json));
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      writer.setCodec(CodecFactory.fromString(codec)).create(schema, file, new byte[16]);
      for (int copy = 0; copy < copies; copy++) {
        writer.append(record);
        writer.sync();
      }
    }
    return file.toByteArray();
  }
}
