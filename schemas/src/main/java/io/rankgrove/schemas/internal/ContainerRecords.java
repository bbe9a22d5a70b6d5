package io.rankgrove.schemas.internal;

import static java.util.stream.Collectors.joining;

import io.rankgrove.model.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;

/**
 * Turns an Avro container file into records in single-object encoding. Avro's DataFileStream is
 * unsafe for uploads: it parses a schema of any size (allocating 3.7 GB for one of 30 MB), and only
 * a JVM-wide property limits what a block unpacks to (by default 200 MiB, from a file of 6 KB).
 */
public final class ContainerRecords {
  private static final int MAX_SCHEMA_CHARS = 1 << 20;
  private static final int SNAPPY_WINDOW_BYTES = 1 << 16;

  private final AvroReader file;
  private final String codec;
  private final Schema writerSchema;
  private final RecordType type;
  private final byte[] sync;
  private final int maxBytes;
  private int unpackedBytes;
  private long recordsRead;

  private ContainerRecords(byte[] bytes, int maxBytes) {
    this.maxBytes = maxBytes;
    file = new AvroReader(bytes);
    file.readRaw(DataFileConstants.MAGIC.length);
    Map<String, String> header = file.readTexts();
    sync = file.readRaw(DataFileConstants.SYNC_SIZE);
    codec = header.getOrDefault(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC);
    writerSchema = parse(header.getOrDefault(DataFileConstants.SCHEMA, ""));
    type = typeOf(writerSchema);
  }

  public static boolean isContainer(byte[] bytes) {
    byte[] magic = DataFileConstants.MAGIC;
    return Arrays.equals(Arrays.copyOf(bytes, magic.length), magic);
  }

  /**
   * Reads a file whose blocks unpack to at most {@code maxBytes} in all.
   *
   * @throws BadInputException naming the place
   */
  public static void read(byte[] bytes, int maxBytes, Consumer<byte[]> records) {
    ContainerRecords container = null;
    try {
      container = new ContainerRecords(bytes, maxBytes);
      while (container.file.remaining() > 0) {
        container.readBlock(records);
      }
    } catch (BadInputException e) {
      String place = container == null ? "the header" : "record " + (container.recordsRead + 1);
      throw new BadInputException(place + " of the container file: " + e.getMessage(), e);
    }
  }

  private void readBlock(Consumer<byte[]> records) {
    long count = file.readLong();
    byte[] packed = file.readBytes();
    if (!Arrays.equals(file.readRaw(sync.length), sync)) {
      throw new BadInputException("its block does not end with the sync marker");
    }
    AvroReader block = new AvroReader(unpack(packed));
    for (long i = 0; i < count; i++, recordsRead++) {
      AvroWriter out = type.start();
      new SchemaResolver(block).copyRecord(writerSchema, type.schema(), out);
      byte[] record = out.toBytes();
      InputRecords.checkSize(record);
      records.accept(record);
    }
    block.expectEnd();
  }

  private byte[] unpack(byte[] packed) {
    byte[] bytes;
    try (InputStream in = unpacking(new ByteArrayInputStream(packed))) {
      bytes = in.readNBytes(maxBytes - unpackedBytes + 1);
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new BadInputException("its block is no sound " + codec + " data", e);
    }
    unpackedBytes += bytes.length;
    if (unpackedBytes > maxBytes) {
      throw new BadInputException(
          "the blocks unpack to more than the limit of %s bytes; spread the records over several requests"
              .formatted(maxBytes));
    }
    if (codec.equals(DataFileConstants.SNAPPY_CODEC) && !endsWithChecksum(packed, bytes)) {
      throw new BadInputException("its block has a wrong checksum");
    }
    return bytes;
  }

  private InputStream unpacking(InputStream packed) throws IOException {
    return switch (codec) {
      case DataFileConstants.NULL_CODEC -> packed;
      case DataFileConstants.DEFLATE_CODEC -> {
        DeflateParameters raw = new DeflateParameters();
        raw.setWithZlibHeader(false);
        yield new DeflateCompressorInputStream(packed, raw);
      }
      case DataFileConstants.SNAPPY_CODEC ->
          new SnappyCompressorInputStream(packed, SNAPPY_WINDOW_BYTES);
      case DataFileConstants.BZIP2_CODEC -> new BZip2CompressorInputStream(packed);
      case DataFileConstants.ZSTANDARD_CODEC -> new ZstdCompressorInputStream(packed);
      default ->
          throw new BadInputException(
              "the codec '%.40s' is not supported; use null, deflate, snappy, bzip2 or zstandard"
                  .formatted(codec));
    };
  }

  private static boolean endsWithChecksum(byte[] packed, byte[] unpacked) {
    CRC32 crc = new CRC32();
    crc.update(unpacked);
    int at = packed.length - Integer.BYTES;
    return at >= 0 && ByteBuffer.wrap(packed).getInt(at) == (int) crc.getValue();
  }

  private static Schema parse(String schema) {
    if (schema.length() > MAX_SCHEMA_CHARS) {
      throw new BadInputException("its schema is past the limit of " + MAX_SCHEMA_CHARS + " bytes");
    }
    try {
      return new Schema.Parser().parse(schema);
    } catch (RuntimeException e) {
      // The parser has no one exception for a bad schema.
      throw new BadInputException("it has no sound schema; write it with an Avro library", e);
    }
  }

  private static RecordType typeOf(Schema writerSchema) {
    return RecordType.SENDABLE.stream()
        .filter(type -> writerSchema.getType() == Schema.Type.RECORD)
        .filter(type -> type.schema().getName().equals(writerSchema.getName()))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "its schema is '%.100s', not one of the records %s"
                        .formatted(
                            writerSchema.getName(),
                            RecordType.SENDABLE.stream()
                                .map(type -> type.schema().getName())
                                .collect(joining(", ")))));
  }
}
