package io.rankgrove.schemas.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.InvalidFragmentException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.avro.Schema;

/**
 * The leading string and integer fields of a record of the fragments topic, such as its job, source
 * and sequence. They can be changed without decoding the rest, whatever the record's type.
 */
public final class RecordHead {
  private final RecordType type;
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final AvroReader rest;

  /** Records that share this, a source and a sequence are the parts of one split record. */
  public record Strand(RecordType type, long rank, long thread) {}

  /** Throws {@link InvalidFragmentException} if it is no record of the fragments topic. */
  public RecordHead(byte[] record) {
    rest = new AvroReader(record);
    type = RecordType.readHeader(rest, RecordType.INPUT);
    for (Schema.Field field : type.schema().getFields()) {
      switch (field.schema().getType()) {
        case STRING -> fields.put(field.name(), rest.readString());
        case INT, LONG -> fields.put(field.name(), rest.readLong());
        default -> {
          return;
        }
      }
    }
  }

  public Strand strand() {
    return new Strand(
        type,
        (Long) requireNonNull(fields.get("rank")),
        (Long) requireNonNull(fields.get("thread")));
  }

  public RecordHead job(String job) {
    return set("job", job);
  }

  public RecordHead version(String source, long sequence) {
    return set("source", source).set("sequence", sequence);
  }

  public RecordHead part(long part, long partCount) {
    return set("part", part).set("partCount", partCount);
  }

  /** The whole record. */
  public byte[] toBytes() {
    AvroWriter out = type.start();
    for (Object value : fields.values()) {
      if (value instanceof String text) {
        out.writeString(text);
      } else {
        out.writeLong((Long) value);
      }
    }
    return out.writeRaw(new AvroReader(rest.rest()).readRaw(rest.remaining())).toBytes();
  }

  private RecordHead set(String name, Object value) {
    requireNonNull(fields.replace(name, value), name);
    return this;
  }
}
