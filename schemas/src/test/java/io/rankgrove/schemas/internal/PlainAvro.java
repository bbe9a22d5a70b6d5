package io.rankgrove.schemas.internal;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.message.BinaryMessageDecoder;
import org.apache.avro.message.BinaryMessageEncoder;

/** Avro's own generic reader and writer, standing in for a program that has only the schemas. */
final class PlainAvro {
  private PlainAvro() {}

  static GenericRecord read(RecordType type, byte[] record) throws IOException {
    return new BinaryMessageDecoder<GenericRecord>(GenericData.get(), type.schema()).decode(record);
  }

  static byte[] write(GenericRecord record) throws IOException {
    return new BinaryMessageEncoder<GenericRecord>(GenericData.get(), record.getSchema())
        .encode(record)
        .array();
  }

  /** In small blocks with negative counts, as some Avro libraries write arrays. */
  static byte[] writeInBlocks(GenericRecord record) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(RecordType.FRAGMENT.start().toBytes());
    BinaryEncoder encoder =
        new EncoderFactory().configureBlockSize(64).blockingBinaryEncoder(bytes, null);
    new GenericDatumWriter<GenericRecord>(record.getSchema()).write(record, encoder);
    encoder.flush();
    return bytes.toByteArray();
  }

  /** A fragment with nothing but labels, parents and values. */
  static GenericRecord fragment(List<String> labels, List<Integer> parents, List<Double> values) {
    Schema schema = RecordType.FRAGMENT.schema();
    GenericRecord column =
        new GenericRecordBuilder(schema.getField("columns").schema().getElementType())
            .set("name", "time (inc)")
            .set("values", values)
            .build();
    GenericRecord shape =
        new GenericRecordBuilder(schema.getField("shape").schema())
            .set("labels", labels)
            .set("parents", parents)
            .build();
    return new GenericRecordBuilder(schema)
        .set("job", "plain")
        .set("source", "s")
        .set("sequence", 0L)
        .set("columns", List.of(column))
        .set("shape", shape)
        .build();
  }
}
