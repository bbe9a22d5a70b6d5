package io.rankgrove.readers.internal.pstats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.readers.internal.ReadErrors;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the part of Python's marshal format that statistics use: dictionaries, tuples, numbers and
 * strings, as Python 2.7 and 3 write them. Code objects and all else are refused.
 */
final class Marshal {
  /** Set on the type of an object that later ones may refer to. */
  private static final int REFERABLE = 0x80;

  /** Statistics nest three deep below the outer dictionary. */
  private static final int MOST_LEVELS = 4;

  private static final int LONG_DIGIT_BITS = 15;
  private static final Object UNFINISHED = new Object();
  private static final Object END_OF_DICTIONARY = new Object();

  /** Takes one entry of a dictionary. */
  @FunctionalInterface
  interface Entries {
    void accept(Object key, Object value);
  }

  /** Equal only to itself, so that shared parts are never walked by accident. */
  static final class Tuple {
    final List<Object> items = new ArrayList<>();
  }

  /** The keys of an inner dictionary. No reader needs its values. */
  static final class Keys {
    final List<Object> items = new ArrayList<>();
  }

  private final InputStream in;
  private final Limits limits;
  private final List<Object> referable = new ArrayList<>();
  private final List<String> interned = new ArrayList<>();
  private long offset;

  Marshal(InputStream in, Limits limits) {
    this.in = new BufferedInputStream(in);
    this.limits = limits;
  }

  /** Streams the entries of the dictionary that is the whole file. */
  void readDictionary(Entries entries) throws IOException {
    int type = nextByte();
    if ((type & ~REFERABLE) != '{') {
      throw problem("it does not start with the dictionary that cProfile saves");
    }
    if ((type & REFERABLE) != 0) {
      referable.add(UNFINISHED);
    }
    entries(0, entries);
    if (in.read() >= 0) {
      throw problem("more follows the end of the statistics");
    }
  }

  BadInputException problem(String cause) {
    return ReadErrors.at("byte " + offset, cause);
  }

  private void entries(int level, Entries entries) throws IOException {
    for (Object key = object(level); !key.equals(END_OF_DICTIONARY); key = object(level)) {
      entries.accept(key, object(level));
    }
  }

  private Object object(int level) throws IOException {
    if (level > MOST_LEVELS) {
      throw problem("its objects nest deeper than statistics do");
    }
    int type = nextByte();
    if ((type & REFERABLE) == 0) {
      return content(type, level);
    }
    int slot = referable.size();
    referable.add(UNFINISHED);
    Object content = content(type & ~REFERABLE, level);
    referable.set(slot, content);
    return content;
  }

  private Object content(int type, int level) throws IOException {
    return switch (type) {
      case '0' -> END_OF_DICTIONARY;
      case 'N' -> "";
      case 'T', 'F' -> type == 'T';
      case 'i' -> (double) nextInt();
      case 'I' -> (double) littleEndian(Long.BYTES);
      case 'l' -> longInteger();
      case 'g' -> Double.longBitsToDouble(littleEndian(Long.BYTES));
      case 'z', 'Z' -> text(nextByte());
      case 's', 'u', 'a', 'A' -> text(nextInt());
      case 't' -> intern(text(nextInt()));
      case 'R' -> earlier(interned);
      case 'r' -> earlier(referable);
      case ')' -> tuple(nextByte(), level);
      case '(', '[' -> tuple(nextInt(), level);
      case '{' -> keys(level);
      default -> throw problem("statistics hold no object of the type 0x%02x".formatted(type));
    };
  }

  private Tuple tuple(int size, int level) throws IOException {
    Tuple tuple = new Tuple();
    for (int i = 0; i < size; i++) {
      tuple.items.add(object(level + 1));
    }
    return tuple;
  }

  private Keys keys(int level) throws IOException {
    Keys keys = new Keys();
    entries(level + 1, (key, value) -> keys.items.add(key));
    return keys;
  }

  private Object earlier(List<?> objects) throws IOException {
    int slot = nextInt();
    if (slot < 0 || slot >= objects.size() || objects.get(slot).equals(UNFINISHED)) {
      throw problem("it refers to object " + slot + ", which has not been read");
    }
    return objects.get(slot);
  }

  private String intern(String text) {
    interned.add(text);
    return text;
  }

  private String text(int length) throws IOException {
    if (length < 0 || length > limits.get(Limit.LABEL_BYTES)) {
      throw ReadErrors.at(
          "byte " + offset,
          new BadInputException(
              Message.of(
                  "a name of %,d bytes is corrupt or past %s",
                  Integer.toUnsignedLong(length), Message.limit(Limit.LABEL_BYTES))));
    }
    byte[] bytes = in.readNBytes(length);
    offset += bytes.length;
    if (bytes.length < length) {
      throw cutShort();
    }
    return new String(bytes, UTF_8);
  }

  /** Its count of digits has the sign, and the least digit comes first. */
  private double longInteger() throws IOException {
    int digits = nextInt();
    double value = 0;
    for (int i = 0; i < Math.abs((long) digits); i++) {
      value += Math.scalb((double) littleEndian(Short.BYTES), i * LONG_DIGIT_BITS);
    }
    return Math.copySign(value, digits);
  }

  private int nextInt() throws IOException {
    return (int) littleEndian(Integer.BYTES);
  }

  private long littleEndian(int bytes) throws IOException {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      value |= (long) nextByte() << (i * Byte.SIZE);
    }
    return value;
  }

  private int nextByte() throws IOException {
    int value = in.read();
    if (value < 0) {
      throw cutShort();
    }
    offset++;
    return value;
  }

  private BadInputException cutShort() {
    return problem(ReadErrors.CUT_SHORT);
  }
}
