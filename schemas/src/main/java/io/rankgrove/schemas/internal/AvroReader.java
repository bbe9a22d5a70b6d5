package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.RejectReason;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.avro.Schema;

/**
 * Reads Avro's binary encoding from untrusted bytes. A declared length is checked against the bytes
 * that are left, and every fault is an {@link InvalidFragmentException} with its position.
 *
 * <p>Copying arrays of doubles in bulk decodes a fragment of a known shape four times as fast as
 * BinaryDecoder's readDouble, and with half the garbage of its readFixed. Numbers and strings are
 * read straight from the array, because a new shape has thousands of them.
 */
public final class AvroReader {
  private static final int VARINT_BITS = 7;
  private static final int VARINT_MASK = (1 << VARINT_BITS) - 1;
  private static final double[] NO_DOUBLES = {};

  private final byte[] bytes;
  private final int end;

  /** The whole array, for numbers of a fixed width. Its position is not used. */
  private final ByteBuffer buffer;

  private int position;

  public AvroReader(byte[] bytes) {
    this(ByteBuffer.wrap(bytes));
  }

  /** Reads what remains of a heap buffer, whose own position does not move. */
  public AvroReader(ByteBuffer source) {
    bytes = source.array();
    position = source.arrayOffset() + source.position();
    end = position + source.remaining();
    buffer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  public int remaining() {
    return end - position;
  }

  public long readLong() {
    long zigzag = 0;
    for (int shift = 0; shift < Long.SIZE; shift += VARINT_BITS) {
      byte next = bytes[take(1)];
      zigzag |= (long) (next & VARINT_MASK) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
    throw malformed("a number is too long");
  }

  public int readInt() {
    long number = readLong();
    if (number != (int) number) {
      throw malformed(number + " does not fit an int");
    }
    return (int) number;
  }

  public boolean readBoolean() {
    return checkIndex(2, bytes[take(1)]) == 1;
  }

  public <E> E readEnum(List<E> symbols) {
    return symbols.get(checkIndex(symbols.size(), readInt()));
  }

  /** Reads a count of items, and checks that so many of this size fit into the remaining bytes. */
  public int readCount(int minItemBytes) {
    return checkCount(readLong(), minItemBytes);
  }

  public double readDouble() {
    return buffer.getDouble(take(Double.BYTES));
  }

  long readFixedLong() {
    return buffer.getLong(take(Long.BYTES));
  }

  public String readString() {
    int length = readCount(1);
    return new String(bytes, take(length), length, UTF_8);
  }

  /** The array that is being read, for {@link #take}. */
  byte[] array() {
    return bytes;
  }

  /** Passes over some bytes, and returns where in the {@link #array} they start. */
  int take(int length) {
    if (remaining() < length) {
      throw malformed("the record ends early");
    }
    position += length;
    return position - length;
  }

  /** Passes over the next bytes if they equal that range of the {@link #array}. */
  boolean skipRepeatOf(int from, int to) {
    boolean repeats =
        to - from <= remaining()
            && Arrays.equals(bytes, from, to, bytes, position, position + to - from);
    if (repeats) {
      take(to - from);
    }
    return repeats;
  }

  public byte[] readBytes() {
    return readRaw(readCount(1));
  }

  byte[] readRaw(int length) {
    int start = take(length);
    return Arrays.copyOfRange(bytes, start, start + length);
  }

  /** An array of doubles, copied in bulk. */
  public double[] readDoubles() {
    return readDoubles(double[]::new);
  }

  /** Takes what gives an array for the first block, which is usually the only one. */
  double[] readDoubles(IntFunction<double[]> ofLength) {
    double[] numbers = NO_DOUBLES;
    int size = 0;
    for (int count; (count = readBlockCount(Double.BYTES)) > 0; size += count) {
      if (size == 0) {
        numbers = ofLength.apply(count);
      } else if (size + count > numbers.length) {
        numbers = Arrays.copyOf(numbers, capacity(numbers.length, size + count));
      }
      slice(take(count * Double.BYTES)).asDoubleBuffer().get(numbers, size, count);
    }
    return size == numbers.length ? numbers : Arrays.copyOf(numbers, size);
  }

  /** Reads what {@link AvroWriter#writeNarrowDoubles} wrote. */
  public double[] readNarrowDoubles() {
    long count = readLong();
    int dropped = readInt();
    if (dropped < 0 || dropped > AvroWriter.MAX_DROPPED_BYTES) {
      throw RejectReason.MALFORMED.because("%d bytes cannot be dropped from a number", dropped);
    }
    int width = Double.BYTES - dropped;
    int start = take(dropped);
    double[] numbers = new double[checkCount(count, width)];
    if (dropped == 0) {
      slice(start).asDoubleBuffer().get(numbers);
    } else {
      long ownBits = -1L << (Byte.SIZE * dropped);
      for (int i = 0; i < numbers.length; i++) {
        numbers[i] = Double.longBitsToDouble(buffer.getLong(start + i * width) & ownBits);
      }
    }
    take(numbers.length * width);
    return numbers;
  }

  public long[] readLongs() {
    long[] numbers = {};
    int size = 0;
    for (int count; (count = readBlockCount(1)) > 0; ) {
      if (size + count > numbers.length) {
        numbers = Arrays.copyOf(numbers, capacity(numbers.length, size + count));
      }
      for (int end = size + count; size < end; size++) {
        numbers[size] = readLong();
      }
    }
    return size == numbers.length ? numbers : Arrays.copyOf(numbers, size);
  }

  public int[] readInts() {
    int[] numbers = {};
    int size = 0;
    for (int count; (count = readBlockCount(1)) > 0; ) {
      if (size + count > numbers.length) {
        numbers = Arrays.copyOf(numbers, capacity(numbers.length, size + count));
      }
      for (int end = size + count; size < end; size++) {
        numbers[size] = readInt();
      }
    }
    return size == numbers.length ? numbers : Arrays.copyOf(numbers, size);
  }

  public <T> List<T> readList(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    forEachItem(() -> items.add(item.get()));
    return Collections.unmodifiableList(items);
  }

  /** A map of strings. */
  public Map<String, String> readTexts() {
    Map<String, String> texts = new TreeMap<>();
    forEachItem(() -> texts.put(readString(), readString()));
    return texts.isEmpty() ? Map.of() : Collections.unmodifiableMap(texts);
  }

  /** Runs the action once for each item of an array or map. The action reads the item. */
  public void forEachItem(Runnable action) {
    for (int count; (count = readBlockCount(1)) > 0; ) {
      for (int i = 0; i < count; i++) {
        action.run();
      }
    }
  }

  /** The bytes that are not read yet, without a copy. */
  ByteBuffer rest() {
    return slice(position);
  }

  private ByteBuffer slice(int from) {
    return buffer.slice(from, end - from).order(ByteOrder.LITTLE_ENDIAN);
  }

  void expectEnd() {
    if (remaining() > 0) {
      throw malformed(remaining() + " bytes follow the end of the record");
    }
  }

  /** Skips one value, four times as fast as Avro's own skip. Our schemas bound the recursion. */
  void skip(Schema schema) {
    switch (schema.getType()) {
      case RECORD -> schema.getFields().forEach(field -> skip(field.schema()));
      case ARRAY -> skipArray(schema.getElementType());
      case MAP -> readTexts();
      case STRING, BYTES -> take(readCount(1));
      case DOUBLE -> take(Double.BYTES);
      case BOOLEAN -> take(1);
      case INT, LONG, ENUM -> readLong();
      default -> throw new IllegalArgumentException("no schema of ours has a " + schema.getType());
    }
  }

  private void skipArray(Schema items) {
    if (items.getType() != Schema.Type.DOUBLE) {
      forEachItem(() -> skip(items));
      return;
    }
    for (int count; (count = readBlockCount(Double.BYTES)) > 0; ) {
      take(count * Double.BYTES);
    }
  }

  /** The number of items in the next block of an array or map; 0 at its end. */
  int readBlockCount(int minItemBytes) {
    long count = readLong();
    if (count < 0) {
      // A negative count is followed by the block's size in bytes.
      readLong();
    }
    return checkCount(count < 0 ? -count : count, minItemBytes);
  }

  private int checkCount(long count, int itemBytes) {
    if (count < 0 || count > remaining() || count * itemBytes > remaining()) {
      throw malformed(
          "a length of " + count + " is declared where " + remaining() + " bytes are left");
    }
    return (int) count;
  }

  private int checkIndex(int choices, int index) {
    if (index < 0 || index >= choices) {
      throw malformed(index + " stands where 0 to " + (choices - 1) + " is expected");
    }
    return index;
  }

  /** Doubling keeps an array that comes in many small blocks linear. */
  static int capacity(int length, int needed) {
    return Math.max(needed, 2 * length);
  }

  private InvalidFragmentException malformed(String what) {
    return RejectReason.MALFORMED.because(
        "the record does not follow its schema at byte %,d: %s; write it with an Avro library and"
            + " the unchanged .avsc file",
        position, what);
  }
}
