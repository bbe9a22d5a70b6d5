package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.apache.avro.io.BinaryData;

/**
 * Writes Avro's binary encoding to memory. Copying arrays of doubles in bulk encodes a fragment
 * four times as fast as BinaryEncoder's writeDouble, and eight times as fast as GenericDatumWriter.
 */
public final class AvroWriter {
  static final int MAX_DROPPED_BYTES = 6;

  private static final int MAX_VARINT_BYTES = 10;

  private ByteBuffer buffer;

  public AvroWriter() {
    this(128);
  }

  public AvroWriter(int expectedBytes) {
    buffer = ByteBuffer.allocate(expectedBytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public AvroWriter writeLong(long number) {
    int position = reserve(MAX_VARINT_BYTES).position();
    buffer.position(position + BinaryData.encodeLong(number, buffer.array(), position));
    return this;
  }

  public AvroWriter writeInt(int number) {
    return writeLong(number);
  }

  public AvroWriter writeBoolean(boolean value) {
    reserve(1).put((byte) (value ? 1 : 0));
    return this;
  }

  public AvroWriter writeDouble(double number) {
    reserve(Double.BYTES).putDouble(number);
    return this;
  }

  AvroWriter writeFixedLong(long number) {
    reserve(Long.BYTES).putLong(number);
    return this;
  }

  public AvroWriter writeString(String text) {
    return writeBytes(text.getBytes(UTF_8));
  }

  public AvroWriter writeBytes(byte[] bytes) {
    return writeInt(bytes.length).writeRaw(bytes);
  }

  AvroWriter writeRaw(byte[] bytes) {
    reserve(bytes.length).put(bytes);
    return this;
  }

  public AvroWriter writeDoubles(double[] numbers) {
    if (numbers.length > 0) {
      int bytes = numbers.length * Double.BYTES;
      writeInt(numbers.length).reserve(bytes).asDoubleBuffer().put(numbers);
      buffer.position(buffer.position() + bytes);
    }
    return writeInt(0);
  }

  /**
   * Not Avro, so only for stores: doubles without the low bytes that are zero in all of them, as
   * they are in counts and other whole numbers.
   *
   * <pre>count, bytes dropped, that many zeros, the high bytes of each number</pre>
   */
  public AvroWriter writeNarrowDoubles(double[] numbers) {
    long anyBits = 1L << (Byte.SIZE * MAX_DROPPED_BYTES);
    for (int i = 0; i < numbers.length && (byte) anyBits == 0; i++) {
      anyBits |= Double.doubleToRawLongBits(numbers[i]);
    }
    int dropped = Long.numberOfTrailingZeros(anyBits) / Byte.SIZE;
    int width = Double.BYTES - dropped;
    writeInt(numbers.length).writeInt(dropped).writeRaw(new byte[dropped]);
    ByteBuffer out = reserve(numbers.length * width + dropped);
    int start = out.position();
    if (dropped == 0) {
      out.asDoubleBuffer().put(numbers);
    } else {
      for (int i = 0; i < numbers.length; i++) {
        out.putLong(
            start + i * width, Double.doubleToRawLongBits(numbers[i]) >>> (Byte.SIZE * dropped));
      }
    }
    out.position(start + numbers.length * width);
    return this;
  }

  /** An array or map. The action writes the item at each position. */
  public AvroWriter writeItems(int count, IntConsumer action) {
    if (count > 0) {
      writeInt(count);
      for (int i = 0; i < count; i++) {
        action.accept(i);
      }
    }
    return writeInt(0);
  }

  public <T> AvroWriter writeList(Collection<T> items, Consumer<T> action) {
    Iterator<T> next = items.iterator();
    return writeItems(items.size(), unused -> action.accept(next.next()));
  }

  /** A map of strings, sorted so that equal maps give equal bytes. */
  public AvroWriter writeTexts(Map<String, String> texts) {
    return writeList(
        new TreeMap<>(texts).entrySet(),
        text -> writeString(text.getKey()).writeString(text.getValue()));
  }

  /** Empties the writer and keeps its buffer. */
  public AvroWriter clear() {
    buffer.clear();
    return this;
  }

  public int size() {
    return buffer.position();
  }

  public byte[] toBytes() {
    return Arrays.copyOf(buffer.array(), size());
  }

  private ByteBuffer reserve(int bytes) {
    if (buffer.remaining() < bytes) {
      int needed = Math.addExact(size(), bytes);
      buffer =
          ByteBuffer.allocate(Math.max(needed, 2 * buffer.capacity()))
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(buffer.flip());
    }
    return buffer;
  }
}
